import json
from dataclasses import replace

import pytest

from manualqa.answering.findings import read, retrieve
from manualqa.answering.quotation import quote
from manualqa.answering.retrieved import Retrieved, assess
from manualqa.answering.selection import selection_of
from manualqa.models.presets import PRESETS
from manualqa.retrieval.query import Request
from manualqa.schemas.regions import Role
from tests.answering.library import Draft

STEPS = [
    "1. Twist the filter anticlockwise and lift it out.",
    "2. Rinse it under running water.",
    "3. Push it back until it clicks.",
]
WARNING = "WARNING: Sharp fragments may collect here. Wear gloves."
FILLER = "The housing is made of recycled steel and comes in several shades of grey. "


def with_filter() -> Draft:
    draft = Draft().section("Cleaning the filter").add(Role.WARNING, WARNING).add(Role.STEP, *STEPS[:2])
    return draft.turn_page().add(Role.STEP, STEPS[2], joined=True)


def test_a_procedure_is_whole_across_pages_with_its_warning(library):
    draft = with_filter()
    found = library.add(draft).ask("How do I clean the filter?")
    assert found["text"].splitlines() == [WARNING, *STEPS]
    assert [region["page"] for region in found["regions"]] == [draft.page - 1, draft.page]
    assert len(found["pages"]) == 5


def test_a_caption_between_steps_does_not_look_like_a_missing_step(library):
    draft = Draft().section("Cleaning the filter").add(Role.STEP, *STEPS[:2])
    draft.add(Role.FIGURE, "").add(Role.CAPTION, "Fig. 24").add(Role.STEP, STEPS[2])
    index = library.add(draft).profile().retriever.indexes["manual"]
    steps = [number for number, region in index.regions.items() if region.role == Role.STEP]

    def quoted(numbers):
        return [line["text"] for line in quote(selection_of(numbers, 1.0, index.regions), index, "")]

    assert quoted(steps) == STEPS
    assert quoted(steps[::2]) == [STEPS[0], "[…]", STEPS[2]]


def test_bullets_announced_as_steps_are_all_quoted(library):
    bullets = [f"• Check clamp {n} for rust and wipe it with a dry cloth first." for n in range(14)]
    bullets.append("• Connect the jumper cable to the battery.")
    draft = (
        Draft()
        .section("Starting")
        .add(Role.PARAGRAPH, "Proceed as follows:")
        .add(Role.ITEM, *bullets, joined=True)
    )
    assert library.add(draft).ask("Do I connect the jumper cable?")["text"].splitlines()[1:] == bullets


def test_a_figure_found_by_its_call_outs_is_shown_and_they_are_quoted(library):
    draft = Draft().section("Overview").add(Role.PARAGRAPH, FILLER.strip()).turn_page()
    found = library.add(draft.add(Role.FIGURE, "Flash; NFC antenna")).ask("Where is the NFC antenna?")
    assert "Flash; NFC antenna" in found["text"].splitlines()
    assert (found["pages"][0]["page"], found["regions"][-1]["label"]) == (draft.page, "graphic")


def test_a_question_that_names_a_model_gets_its_row(library):
    rows = [
        f"Model: {model} | Weight: {20 + i} kg"
        for i, model in enumerate(["AX100", "BR250", "KL900", "ZT470"])
    ]
    found = library.add(Draft().section("Specifications").add(Role.ROW, *rows)).ask("How heavy is the KL900?")
    assert found["text"] == rows[2]
    assert [region["label"] for region in found["regions"]] == ["table"]


def test_a_heading_that_limits_the_models_is_quoted(library):
    draft = (
        Draft()
        .section("Steam cycle (Pro models only)")
        .add(Role.PARAGRAPH, "The steam cycle takes 20 minutes.")
    )
    text = library.add(draft).ask("How long does the steam cycle take?")["text"]
    assert text == "Steam cycle (Pro models only)\nThe steam cycle takes 20 minutes."


def last_region_quoted(library, draft):
    index = library.add(draft).profile().retriever.indexes["manual"]
    return [line["text"] for line in quote(selection_of([max(index.regions)], 1.0, index.regions), index, "")]


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ("Dampf (nur Pro-Modelle)", "Das Programm dauert 20 Minuten und ist für die Wäsche nicht schädlich."),
        (
            "Vapor (solo modelos Pro)",
            "El programa dura 20 minutos y no se puede usar con las prendas de lana.",
        ),
        ("Vapeur (selon le modèle)", "Le programme dure 20 minutes et ne convient pas pour les lainages."),
        ("Vapore (se presente)", "Il programma dura 20 minuti e non è adatto per i capi di lana."),
        ("Stoom (indien aanwezig)", "Het programma duurt 20 minuten en is niet geschikt voor de wol."),
        ("Vapor (apenas modelos Pro)", "O programa dura 20 minutos e não deve ser usado com roupas de lã."),
        ("Пар (только для моделей Pro)", "Программа длится 20 минут и не подходит для шерсти."),
        ("蒸汽（仅限专业版）", "蒸汽程序需要二十分钟。"),
        ("スチーム（Proモデルのみ）", "スチームコースは20分かかります。"),
    ],
)
def test_a_heading_that_limits_the_models_is_quoted_in_any_language(library, heading, text):
    assert last_region_quoted(library, Draft().section(heading).add(Role.PARAGRAPH, text)) == [heading, text]


def test_an_english_heading_is_not_limited_by_a_word_of_another_language(library):
    text = "Press the button to hear one channel."
    assert last_region_quoted(library, Draft().section("Solo mode").add(Role.PARAGRAPH, text)) == [text]


@pytest.mark.parametrize("below", [(), ("Duration",), ("Use", "Duration")])
def test_the_footnote_of_a_heading_is_quoted_with_all_that_stands_under_it(library, below):
    heading, text = "Steam cycle [Not sold in Canada.]", "It takes 20 minutes."
    draft = Draft().section("Steam cycle*").add(Role.PARAGRAPH, text)
    draft.regions[-2] = replace(draft.regions[-2], text=heading)
    draft.regions[-1] = replace(draft.regions[-1], headings=("Steam cycle*", *below))
    assert last_region_quoted(library, draft) == [heading, text]


def test_a_fact_is_cut_out_of_a_long_paragraph(library):
    fact = "The child lock switches itself off after ten minutes."
    draft = Draft().section("General").add(Role.PARAGRAPH, f"{FILLER * 40}{fact} {FILLER * 3}".strip())
    text = library.add(draft).ask("When does the child lock switch off?")["text"]
    assert fact in text
    assert len(text.split()) < 100


def test_text_without_spaces_is_not_quoted_without_end(library):
    draft = Draft().section("滤网")
    for number in range(40):
        draft.add(Role.PARAGRAPH, f"第{number}个滤网应每月用清水冲洗一次并晾干后装回机器。")
    # `mini` refuses the language, so its selection is seen before that check.
    profile = library.add(draft).profile()
    [[ranking]] = profile.retriever.rank([Request("滤网多久冲洗一次", ("manual",))])
    assert 0 < len(assess(ranking, profile.retriever.indexes, profile.calibration).selection.quoted) < 15


def test_a_lead_in_brings_what_it_announces(library):
    draft = Draft().section("Box").add(Role.PARAGRAPH, "The box contains the following accessories:")
    draft.add(Role.ITEM, "• Hose", "• Spanner")
    assert library.add(draft).ask("Which accessories are in the box?")["text"].endswith("• Hose\n• Spanner")


def test_a_question_in_two_parts_gets_both(library):
    found = library.add(with_filter()).ask("How do I clean the filter and how long does the warranty last?")
    assert STEPS[2] in found["text"]
    assert "two years" in found["text"]
    assert not found["partial"]


def test_a_part_without_an_answer_makes_the_answer_partial(library):
    found = library.add(with_filter()).ask("How do I clean the filter and which wifi bands are supported?")
    assert (found["text"].splitlines(), found["partial"]) == ([WARNING, *STEPS], True)


@pytest.mark.parametrize(
    "rest",
    [
        "Can I paint it?",
        "How long does the warranty last? Which wifi bands are supported? Where is the HDMI port?",
    ],
)
def test_a_short_follow_up_or_a_fourth_question_without_an_answer_makes_the_answer_partial(library, rest):
    found = library.add(with_filter()).ask(f"How do I clean the filter? {rest}")
    assert (found["text"].splitlines()[:4], found["partial"]) == ([WARNING, *STEPS], True)


@pytest.mark.parametrize(("count", "is_partial"), [(4, False), (10, False), (12, True)])
def test_only_questions_beyond_the_tenth_go_without_an_answer(library, count, is_partial):
    found = library.add(with_filter()).ask(" ".join(["How do I clean the filter?"] * count))
    assert (found["text"].splitlines(), found["partial"]) == ([WARNING, *STEPS], is_partial)


def test_a_ticket_is_answered_as_it_arrives(library):
    ticket = (
        "Re: Order 4471-B\nHello,\n\nWe bought it for the new flat in May and it has been great so far. "
        "The filter is full of bits, how do I get it clean?\n\nKind regards,\nFacilities desk\n\n"
        "On Mon, 4 May 2026 at 10:00, Support <help@example.com> wrote:\n> How long is your warranty?"
    )
    found = library.add(with_filter()).ask(ticket)
    assert (found["text"].splitlines(), found["partial"]) == ([WARNING, *STEPS], False)


def test_a_legend_shows_its_figure(library):
    draft = Draft().section("Rear view").add(Role.FIGURE, "")
    figure = len(draft.regions) - 1
    draft.add(Role.LEGEND, "1 Headphone socket", "2 Mains inlet", figures=(figure,))
    found = library.add(draft).ask("Where do I plug in headphones?")
    assert "Headphone socket" in found["text"]
    assert list(draft.regions[figure].bbox) in [region["bbox"] for region in found["regions"]]


def test_a_question_that_the_manual_does_not_answer_is_withheld_until_the_threshold_moves(library):
    question = "What is the password of the wireless network?"
    withheld = library.add(with_filter()).ask(question)
    assert (withheld["status"], withheld["text"], withheld["regions"]) == ("no_answer", None, [])
    assert len(withheld["pages"]) == 5
    forced = library.ask(question, min_confidence=0)
    assert (forced["status"], forced["confidence"]) == ("answered", withheld["confidence"])
    assert (withheld["reason"], forced["reason"], forced["candidate"]) == ("not_found", None, None)
    assert withheld["candidate"] == {
        "text": forced["text"],
        "manual": "manual",
        "page": forced["regions"][0]["page"],
    }


def test_a_manual_without_text_gives_no_answer(library):
    draft = Draft()
    draft.regions.clear()
    assert library.add(draft).ask("How do I clean the filter?", min_confidence=0)["status"] == "no_answer"
    assert library.ask("How do I clean the filter?", ())["status"] == "no_answer"


@pytest.mark.parametrize("question", ["?", "how do I", "\u200b", "滤网", "[SEP] " * 300, "filter " * 280])
def test_an_odd_question_still_gets_its_pages(library, question):
    found = library.add(with_filter()).ask(question)
    assert len(found["pages"]) == 5
    assert 0 <= found["confidence"] <= 1


def test_an_answer_does_not_depend_on_its_batch(library):
    questions = "How do I clean the filter?", "Is the hum normal?", "How do I dispose of it?"
    requests = [Request(question, scope) for question in questions for scope in [("manual",), ()]]
    profile = library.add(with_filter()).add(Draft("Kettle"), "kettle").profile()
    assert retrieve(profile, requests) == [retrieve(profile, [request])[0] for request in requests]


def test_what_was_retrieved_reads_the_same_after_a_trip_through_json(library):
    question, profile = "How do I clean the filter? Is the hum normal?", library.add(with_filter()).profile()
    [retrieved] = retrieve(profile, [Request(question, ("manual",))])
    restored = Retrieved.from_json(json.loads(json.dumps(retrieved)))
    [finding] = read(profile, [restored], 0)
    assert finding == library.ask(question, min_confidence=0)
    assert "hum" in finding["text"]


def test_a_t5_preset_runs_the_papers_cascade(library):
    library.config = PRESETS["ura-small"]
    found = library.add(with_filter()).ask("How long does the warranty last?", min_confidence=0)
    assert (found["text_source"], found["pages"][0]["page"]) == ("decoder", 3)
    assert "two years" in found["text"]
    assert [region["text"] for region in found["regions"]] == [
        "The warranty lasts two years from the date of purchase."
    ]
