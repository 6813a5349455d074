"""What must hold for any page, however it is jumbled."""

import random
import re
from collections import Counter

import pymupdf
import pytest

from manualqa.layout.manual import assemble
from manualqa.layout.page import read_page
from manualqa.schemas.regions import Role
from tests.layout.sheets import Sheet

OPENINGS = ["", "", "", "1. ", "2. ", "- ", "Note: ", "WARNING: ", "Figure 1. ", "3 ", "a) ", "2.1 "]


def jumble(sheet: Sheet, chance: random.Random, words: list[str]) -> None:
    """Scatters text, tables and drawings; each word is unique, and is added to `words`."""

    def phrase(count: int) -> str:
        words.extend(f"{chance.choice('Ww')}{len(words)}x" for _ in range(count))
        return " ".join(words[-count:])

    for _ in range(chance.randrange(8)):
        x, y = chance.uniform(-20, 450), chance.uniform(-20, 650)
        box = x, y, x + chance.uniform(1, 250), y + chance.uniform(1, 200)
        chance.choice([sheet.drawing, sheet.photo, sheet.fill, lambda b: sheet.line(*b[:3], b[1])])(box)
    for top in range(100, 560, 90):
        if chance.random() < 0.3:
            xs = [50, 150, 300, 450][: chance.randint(3, 4)]
            rows = [[chance.choice([phrase, phrase, lambda _: None])(1) for _ in xs[1:]] for _ in range(3)]
            sheet.table(top, xs, rows, chance.choice(["grid", "rows", "none"]))
            continue
        for x in chance.sample([50, 260], chance.randint(1, 2)):
            lines = [
                chance.choice(OPENINGS) + phrase(chance.randint(1, 3)) + chance.choice(["", ".", ":"])
                for _ in range(chance.randint(1, 4))
            ]
            sheet.text(
                x, top + 14, *lines, size=chance.choice([7, 10, 10, 13]), font=chance.choice(["helv", "hebo"])
            )


@pytest.mark.parametrize("seed", range(30))
def test_no_word_is_lost_and_the_regions_are_consistent(document, seed):
    chance, words = random.Random(seed), []
    for _ in range(2):
        sheet = Sheet(document)
        jumble(sheet, chance, words)
        sheet.page.set_rotation(chance.choice([0, 0, 90, 180, 270]))
    drafts = [read_page(document, number) for number in (1, 2)]
    regions = assemble(drafts, [])
    assert assemble([read_page(document, 2), read_page(document, 1)], []) == regions

    found = Counter(word for region in regions for word in re.findall(r"[Ww]\d+x", region.text))
    in_rows = " ".join(region.text for region in regions if region.role is Role.ROW)
    assert set(found) == set(words)
    assert all(count == 1 or word in in_rows for word, count in found.items())
    assert [region.section for region in regions] == sorted(region.section for region in regions)
    for region in regions:
        assert pymupdf.Rect(region.bbox) in document[region.page - 1].rect
        assert region.bbox[0] < region.bbox[2] and region.bbox[1] < region.bbox[3]
        assert all(regions[figure].role is Role.FIGURE for figure in region.figures)
        assert region.role is not Role.HEADING or region.headings[-1] == region.text
