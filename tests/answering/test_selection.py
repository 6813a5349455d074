"""Selection and windows on given chances, so that no trained weight decides these tests."""

import json
from random import Random

import pytest

from manualqa.answering.candidates import Candidate
from manualqa.answering.findings import retrieve
from manualqa.answering.quotation import quote, text_of
from manualqa.answering.retrieved import Retrieved
from manualqa.answering.selection import MAX_WORDS, select
from manualqa.retrieval.query import Request
from manualqa.retrieval.windows import MAX_WINDOW_CHARACTERS, cut_windows
from manualqa.schemas.regions import Role
from tests.answering.library import Draft

LONG = " ".join(["The housing is made of recycled steel."] * 8)


def selected(library, draft, *candidates):
    """Each candidate is its chance, and the chance of each of its texts."""
    index = library.add(draft).profile().retriever.indexes["manual"]
    numbers = {region.text: number for number, region in index.regions.items()}
    made = [
        Candidate("manual", 0.0, chance, [numbers[text] for text in own], list(own), list(own.values()))
        for chance, own in candidates
    ]
    selection = select(made, index)
    return selection, text_of(quote(selection, index, "")).splitlines()


def test_a_doubtful_region_is_quoted_if_it_is_short_and_not_if_it_is_long(library):
    draft = Draft().section("Lamp").add(Role.PARAGRAPH, "Use a 5 W bulb.").add(Role.NOTE, "LED only.")
    draft.add(Role.PARAGRAPH, LONG)
    selection, lines = selected(library, draft, (1.0, {"Use a 5 W bulb.": 0.9, "LED only.": 0.1, LONG: 0.1}))
    assert lines == ["Use a 5 W bulb.", "LED only."]
    assert selection.completeness == pytest.approx((1 - 0.1 * 0.9) * 0.9 / (1 - 0.1 * 0.9 * 0.9))


@pytest.mark.parametrize(
    ("second", "lines"),
    [(0.05, ["Use a 5 W bulb."]), (0.4, ["Lamp", "Use a 5 W bulb.", "Spares", "Bulb: type G9."])],
)
def test_a_second_section_is_quoted_only_if_it_is_likely_and_then_under_its_heading(library, second, lines):
    draft = Draft().section("Spares").add(Role.PARAGRAPH, "Bulb: type G9.")
    draft.section("Lamp").add(Role.PARAGRAPH, "Use a 5 W bulb.")
    candidates = (1 - second, {"Use a 5 W bulb.": 0.9}), (second, {"Bulb: type G9.": 0.9})
    assert selected(library, draft, *candidates)[1] == lines


def test_a_quotation_stops_growing_at_its_limit(library):
    draft, texts = Draft().section("Notes"), [f"{LONG} Note {number}." for number in range(6)]
    for text in texts:
        draft.add(Role.PARAGRAPH, text)
    _, lines = selected(library, draft, (1.0, dict.fromkeys(texts, 0.6)))
    assert 0 < len(" ".join(lines).split()) <= MAX_WORDS


def test_a_figure_without_words_is_shown_and_not_quoted(library):
    draft = Draft().section("Rear").add(Role.FIGURE, "1; 2").add(Role.PARAGRAPH, "The fuse is at the rear.")
    selection, lines = selected(library, draft, (1.0, {"1; 2": 0.6, "The fuse is at the rear.": 0.9}))
    assert (lines, selection.figures) == (["The fuse is at the rear."], [len(draft.regions) - 2])


@pytest.mark.parametrize("seed", range(20))
def test_windows_hold_all_of_a_sections_text_once_and_in_order(seed):
    random, draft = Random(seed), Draft()
    draft.regions.clear()
    for _ in range(random.randint(1, 30)):
        role = random.choice([Role.PARAGRAPH, Role.ROW, Role.STEP, Role.LEGEND])
        text = " ".join(f"Word{random.randrange(99)} ends." for _ in range(random.choice([1, 3, 20, 90])))
        draft.add(role, text, joined=bool(draft.regions) and random.random() < 0.5)
    windows = cut_windows(dict(enumerate(draft.regions)))
    assert " ".join(text for w in windows for text in w.texts) == " ".join(r.text for r in draft.regions)
    assert max(sum(map(len, window.texts)) for window in windows) <= MAX_WINDOW_CHARACTERS


def test_the_shortlist_holds_a_small_manual_whole_with_the_best_section_first(library):
    profile = library.add(Draft()).profile()
    [retrieved] = retrieve(profile, [Request("How long is the warranty?", ("manual",))])
    [part] = Retrieved.from_json(json.loads(json.dumps(retrieved))).parts
    regions = profile.retriever.indexes["manual"].regions
    headings = [regions[excerpt.regions[0]].headings[-1] for excerpt in part.shortlist]
    assert headings[0] == "Warranty"
    assert sorted(headings) == sorted({region.headings[-1] for region in regions.values()})
