"""The usual forms in which each danger is reported, and harmless uses of the same words."""

import pytest

from manualqa.retrieval.danger_model import KINDS, learnt_kind
from manualqa.retrieval.hazards import listed_kinds, reported_danger

# From a manual's words on a danger to reports of it.
REPORTS = {
    "If there is a fire, keep the door shut.": (
        "There is a fire in the oven|We had a small fire|Fire in the microwave!|A fire broke out"
        "|It started a fire|It is catching fire|flames came out|Flames are shooting from the back"
        "|I saw flames|It went up in flames|The cable is burning|We had a grease fire"
        "|Im Ofen ist ein Feuer|Es kamen Flammen heraus|Der Toaster hat gebrannt|Es brennt im Ofen"
        "|Es fängt Feuer|Hay fuego en el horno|Salieron llamas|Hubo un incendio|El cable está ardiendo"
        "|Il y a le feu dans le four|Des flammes sont sorties|Il y a eu un incendie|Le câble a brûlé"
        "|C'è un incendio nel forno|Sono uscite delle fiamme|Si è incendiato|Il forno va a fuoco"
        "|Er is brand in de oven|Er kwamen vlammen uit|Het vatte vlam|Tem fogo no forno|Saíram chamas"
        "|Houve um incêndio|В духовке пожар|Из него вырвалось пламя|Духовка загорелась|Внутри огонь"
        "|烤箱里有明火|冒出火苗|机器烧起来了|炎が出ました|火事になりました|本体が燃えました"
    ),
    "If it smokes, unplug it.": (
        "it smoked|The motor smoked when I started it|It is smoking a bit|It smelt burnt|It smells scorched"
        "|It smells like melting plastic|Die Kabel rauchen|Es hat verbrannt gerochen|Ha humeado|Il a fumé"
        "|Il s'est mis à fumer|Ha fumato|Sta fumando|Het heeft gerookt|Het begon te roken|Está fumaçando"
        "|Он начал дымиться|Провода дымят|冒了很多烟|発煙しました"
    ),
    "If you see sparks, stop.": (
        "I saw a spark|There was a big spark|A spark came out of the plug|It started to spark|It arced"
        "|Der Schalter funkte|Saltó una chispa|Ho visto una scintilla|Ha scintillato|Ik zag een vonk"
        "|Het heeft gevonkt|Está faiscando|Проскочила искра|插头打火了"
    ),
    "Risk of shock.": (
        "It has given me a shock|Electric shock from the door|It keeps shocking me|I was zapped"
        "|Ich bekam einen Schlag|Recibí una descarga|Il m'a donné une décharge|Ik heb een schok gehad"
        "|Recebi um choque|Получил удар током|Током дёрнуло|被电击了"
    ),
    "If it explodes, leave the room.": (
        "The battery exploded|My kettle blew up|There was an explosion|Der Akku ist explodiert"
        "|La batería explotó|La batterie a explosé|La batteria è esplosa|De accu is ontploft"
        "|A bateria explodiu|Аккумулятор взорвался|电池爆炸了|電池が爆発しました"
    ),
    "Replace a melted plug.": (
        "The plug has melted|It melted|The casing is starting to melt|melted power cord"
        "|Der Stecker ist geschmolzen|El enchufe se ha derretido|Se derritió el cable|La prise a fondu"
        "|La spina si è sciolta|De stekker is gesmolten|O cabo derreteu|Вилка оплавилась|插头熔化了"
        "|プラグが溶けました"
    ),
}
HARMLESS = (
    "Does it work with a Fire TV?|I have a Fire tablet|There is a fire symbol on the display"
    "|Is there a fire risk?|How do I start a fire in the stove?|I started a fire in the stove"
    "|We have a gas fire|How do I fire it up?|How do I adjust the flame?|The flames are yellow"
    "|The flame comes out yellow|The flame goes out|There are no flames|I didn't see flames"
    "|The smoke alarm beeps|Can I cook smoked salmon?|I smoked a brisket|Can cheese be smoked?"
    "|It has never smoked|I need a spark plug|There is no spark|There is a spark but it won't start"
    "|How do I avoid an electric shock?|Is there an exploded view?|The egg exploded|It has not exploded"
    "|I blew up the mattress|The explosions are too loud|How do I keep melted chocolate warm?"
    "|The ice has melted|The plug has not melted|Can the machine melt butter?|The machine melted the butter"
    "|Wie stelle ich die Flamme ein?|Die Lampe brennt|Die Schokolade ist geschmolzen|Die Flammen sind gelb"
    "|Der Stecker ist nicht geschmolzen|Die Zündkerze hat keinen Funken|Es kommen keine Flammen heraus"
    "|¿Cómo regulo la llama?|¿Puedo cocinar a fuego lento?|El chocolate se ha derretido|No hay fuego"
    "|La bujía no da chispa|La batería no explotó|Comment régler la flamme ?|Le chocolat a fondu"
    "|Puis-je cuire du saumon fumé ?|Comment fumer du saumon ?|La prise n'a pas fondu|Come regolo la fiamma?"
    "|Il cioccolato si è sciolto|Dove trovo il disegno esploso?|La batteria non è esplosa"
    "|Hoe stel ik de vlam in?|De chocolade is gesmolten|Het lampje brandt|Kan ik gerookte zalm bakken?"
    "|Er is geen vonk|Como ajusto a chama?|O chocolate derreteu|Posso cozinhar em fogo baixo?"
    "|Как отрегулировать пламя?|Загорелся индикатор|На духовке загорелась лампочка|Шоколад расплавился"
    "|Нет искры|怎么调节火焰|巧克力融化了|打火机在哪里|电池没有爆炸|燃气灶不打火了|炎の調節方法"
    "|チョコが溶けました|プラグは溶けていません|炎が出ません"
)


@pytest.mark.parametrize(
    ("warning", "report"), [(words, one) for words, reports in REPORTS.items() for one in reports.split("|")]
)
def test_each_form_of_a_report_meets_the_words_on_its_danger(warning, report):
    danger = reported_danger(report)
    assert danger and danger.search(warning)
    assert not danger.search("Charge the battery.")


@pytest.mark.parametrize("text", HARMLESS.split("|"))
def test_a_harmless_use_is_in_no_list(text):
    assert not listed_kinds(text)


def test_the_model_takes_few_harmless_uses_for_a_report():
    texts = HARMLESS.split("|")
    assert sum(bool(reported_danger(text)) for text in texts) < 0.1 * len(texts)


@pytest.mark.parametrize(
    ("warning", "report"),
    [
        ("If there is a fire, unplug it.", "Hello. The back of the dryer went alight. What do I do?"),
        ("Do not use a swollen battery.", "My phone has got fatter and the back cover is lifting off."),
        ("Risk of shock.", "I felt a jolt up my arm when I touched the door."),
    ],
)
def test_the_model_finds_a_report_in_words_that_no_list_has(warning, report):
    assert not listed_kinds(report)
    danger = reported_danger(report)
    assert danger and danger.search(warning)


@pytest.mark.parametrize(
    "text",
    ["The plug has not melted", "It has not exploded", "Der Stecker ist nicht geschmolzen", "", "?", "\n"],
)
def test_the_model_finds_no_report_in_a_denial_or_in_no_words(text):
    assert reported_danger(text) is None


def test_the_models_kinds_are_those_of_the_lists():
    reports = (
        "It caught fire|Sparks came out of the plug|The battery is swollen|There is a strong smell of gas"
        "|It gave me a shock|It exploded with a bang|The plug has melted"
    )
    found = [(listed_kinds(report), learnt_kind(report)) for report in reports.split("|")]
    assert found == [({kind}, kind) for kind in range(len(KINDS))]
