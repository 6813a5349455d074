"""The guarantees' cues in languages other than English."""

from types import SimpleNamespace

import pytest

from manualqa.answering.units import companions, is_procedure
from manualqa.retrieval.compound import split_question
from manualqa.retrieval.hazards import reported_danger
from manualqa.schemas.regions import Role
from manualqa.text.codes import ManualCodes, without_references
from manualqa.text.cues import cue_languages
from manualqa.text.languages import ENGLISH, all_languages
from manualqa.text.orders import asks_about_an_order

# By kind: smoke, sparks, a swollen battery, gas, a shock, an explosion and melting.
REPORTS = [
    "It is smoking|Das Gerät qualmt|Il y a de la fumée|No arranca, sale humo"
    "|Esce fumo dal retro|Er komt rook uit"
    "|Está saindo fumaça|Из него идёт дым|机器冒烟了|煙が出ました",
    "I saw sparks|Es sprüht Funken|Ça fait des étincelles|Saltan chispas|Fa scintille|Er komen vonken uit"
    "|Soltou faísca|Розетка искрит|插头有火花|火花が出た",
    "The battery is swollen|Akku aufgebläht|Der Akku lädt nicht und ist aufgebläht|batterie gonflée"
    "|La batería está hinchada|batteria gonfia|accu opgezwollen|A bateria estufou|Аккумулятор вздулся"
    "|电池鼓包了|バッテリーが膨らんでいます",
    "I smell gas|Es riecht nach Gas|Ça sent le gaz|Huele a gas|C'è odore di gas|Ik ruik gas|Cheiro de gás"
    "|Пахнет газом|有煤气味|ガス臭いです",
    "I got a shock|Stromschlag bekommen|J'ai pris une décharge|Me dio un calambre|Ho preso la scossa"
    "|Ik kreeg een schok|Levei um choque|Бьёт током|我被电了|感電しました",
    "It exploded|Akku explodiert|电池爆炸了",
    "The plug melted|Stecker geschmolzen|Вилка оплавилась",
]
WARNINGS = [
    "If it smokes, unplug it.|Bei Rauchentwicklung Stecker ziehen."
    "|如有冒烟请断电。|При появлении дыма отключите.",
    "If you see sparks, stop.|En cas d'étincelles, arrêtez.|火花が出たら止める。",
    "Never charge a swollen pack.|Aufgeblähte Akkus nie laden."
    "|No cargue una batería hinchada.|电池膨胀时停用。",
    "If you smell gas, leave.|Bij gaslucht: ventileer.|In caso di odore di gas, uscire.",
    "Risk of shock.|Risco de choque.|Опасность поражения током.|感電のおそれ。",
    "It may explode.|Explosionsgefahr.|Riesgo de explosión.|Rischio di esplosione.|破裂のおそれ。",
    "Replace a melted plug.|Geschmolzene Kabel ersetzen.|Si le câble a fondu, débranchez.|插头熔化时停用。",
]


@pytest.mark.parametrize(
    ("kind", "report"), [(kind, one) for kind, reports in enumerate(REPORTS) for one in reports.split("|")]
)
def test_a_report_in_any_language_meets_the_words_on_its_danger_in_any_language(kind, report):
    danger = reported_danger(report)
    assert all(map(danger.search, WARNINGS[kind].split("|")))
    assert not any(map(danger.search, ["Charge the battery.", "Laden Sie den Akku.", "请给电池充电。"]))


HARMLESS = (
    "Kein Rauch, aber es piept|Es raucht nicht|Der Akku ist nicht aufgebläht|Wie teste ich den Rauchmelder?"
    "|Der Verbrauch ist hoch|Il n'y a pas de fumée|Il ne fume pas|Le détecteur de fumée sonne"
    "|Puis-je cuire de la truite fumée ?|No sale humo|El detector de humo pita|Non esce il fumo"
    "|Posso cuocere il salmone affumicato?|Er is geen rook|De rookmelder piept|Não sai fumaça|Дыма нет"
    "|Датчик дыма пищит|没有冒烟|怎么换火花塞|烟雾报警器一直响|电池没有鼓包|煙は出ていません|煙感知器が鳴る"
    "|スパークプラグの交換|How do I move the rook?|Is there a funk preset?"
)


@pytest.mark.parametrize("text", HARMLESS.split("|"))
def test_a_denial_or_a_harmless_use_is_no_report(text):
    assert reported_danger(text) is None


def test_every_language_lists_every_kind_of_danger():
    for language in all_languages():
        for key in ("reading.danger_reported", "reading.danger_described"):
            assert len(language.entries(key)) == len(REPORTS)


@pytest.mark.parametrize("text", ["How do I de-ice the door?", "no power", "Error E14", "It’s 40 °C – why?"])
def test_english_needs_no_other_cues(text):
    assert cue_languages(text) == (ENGLISH,)


@pytest.mark.parametrize(
    "frame",
    [
        "Was bedeutet E{}?",
        "Fehler {}",
        "Il affiche E{}",
        "foutmelding E{}",
        "ошибка Е{}",
        "屏幕显示E{}怎么办",
        "エラー{}が出ます",
    ],
)
def test_a_code_that_the_manual_lacks_is_noticed(frame):
    codes = ManualCodes(["显示E14时请排水。", "14"])
    assert codes.lacks_code_of(frame.format(27), "")
    assert not codes.lacks_code_of(frame.format(14), "")


def test_an_english_word_that_is_a_cue_elsewhere_does_not_misfire():
    assert not ManualCodes([]).lacks_code_of("storing 48V battery", "")


def test_the_number_of_an_order_is_no_code():
    assert without_references("Bestellnummer 40718. Es piept.") == "Es piept."
    assert not ManualCodes([]).lacks_code_of("Meine Bestellung A123 zeigt nichts an", "")


ORDERS = (
    "Wo bleibt meine Bestellung?|Quand serai-je remboursé ?|¿Dónde está mi pedido?|Dov'è il mio pacco?"
    "|Waar blijft mijn bestelling?|Cadê meu pedido?|Где мой заказ?|什么时候发货？|返金してもらえますか？"
)


@pytest.mark.parametrize("message", ORDERS.split("|"))
def test_a_message_about_an_order_is_noticed(message):
    assert asks_about_an_order(message)


def test_an_order_mentioned_in_passing_is_not_asked_about():
    assert not asks_about_an_order("Meine Bestellung kam gestern. Wie entkalke ich das Gerät?")


def region(unit, role, text, heading=""):
    return SimpleNamespace(unit=unit, role=role, text=text, headings=(heading,))


PROHIBITIONS = (
    "Das Gerät nicht in Wasser tauchen.|Verwenden Sie keine Scheuermittel.|N'utilisez jamais de solvant."
    "|No sumerja la base.|Non immergere la base.|Dompel het apparaat niet onder.|Não mergulhe a base."
    "|Не погружайте прибор в воду.|请勿将底座浸入水中。|本体を水につけないでください。"
)
REMARKS = (
    "Das ist nicht nötig.|No es necesario secarlo.|No tools are needed.|Non-stick pans are fine."
    "|Gwarancja nie obejmuje baterii."
)


@pytest.mark.parametrize("text", f"{PROHIBITIONS}|{REMARKS}".split("|"))
def test_only_a_prohibition_after_a_procedure_is_quoted_with_it(text):
    section = {0: region(0, Role.STEP, "1."), 1: region(1, Role.PARAGRAPH, text)}
    assert (1 in companions(section)[0]) == (text in PROHIBITIONS)


def test_announced_bullets_are_a_procedure_and_numbered_safety_rules_are_none():
    assert is_procedure(
        [region(0, Role.PARAGRAPH, "Gehen Sie wie folgt vor:"), region(0, Role.ITEM, "Öffnen")]
    )
    assert not is_procedure([region(0, Role.STEP, "1.", "Wichtige Sicherheitshinweise")])


@pytest.mark.parametrize(
    ("message", "count"),
    [
        ("Wie entkalke ich das Gerät und wo sitzt der Filter?", 2),
        ("¿Cómo limpio el filtro? ¿Cuánta sal necesita?", 2),
        ("Как почистить фильтр и где находится предохранитель?", 2),
        ("怎么清洗滤网？另外保修期多久？", 2),
        ("フィルターはどう洗いますか？それと、保証期間は何年ですか？", 2),
        ("Wo sitzt die Sicherung? Wie wechsle ich das?", 2),
        ("¿Dónde está el fusible? ¿Cómo lo cambio?", 2),
        ("Где находится предохранитель? Как его заменить?", 2),
        ("Почему он пищит? Что делать?", 1),
        ("Pourquoi le four sonne ? Est-ce normal ?", 1),
        ("Warum piept das Gerät? Ist das normal?", 1),
        ("Peut-on le laver et comment ?", 1),
        ("为什么一直响？这正常吗？", 1),
        ("Warum qualmt das Gerät und wo sitzt der Filter?", 1),
    ],
)
def test_two_questions_are_parted(message, count):
    assert len(split_question(message)) == count
