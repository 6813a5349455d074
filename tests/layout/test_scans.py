import pymupdf
import pytest

from manualqa.layout.page import read_page
from manualqa.layout.pdf import seems_scanned
from manualqa.schemas.regions import Role
from tests.layout.sheets import Sheet, figures_of, find, regions_of, texts

LINES = [
    "Fill the kettle with vinegar and water, and leave",
    "it to stand for 30 minutes before you rinse it.",
]


def scanned(document, turns=0):
    """Adds a page that is only a picture, of a title, a paragraph and a drawing."""
    with pymupdf.open() as original:
        printed = Sheet(original)
        printed.heading(50, 120, "Descaling", size=22)
        printed.text(50, 150, *LINES, size=12)
        printed.drawing((100, 220, 300, 380))
        picture = printed.page.get_pixmap(
            matrix=pymupdf.Matrix(2, 2).prerotate(90 * turns), colorspace="gray"
        )
    page = document.new_page(width=picture.width / 2, height=picture.height / 2)
    page.insert_image(page.rect, pixmap=picture)
    return page


@pytest.mark.parametrize("turns", [0, 1, 2, 3])
def test_a_scan_is_recognised_whichever_way_up_it_lies(document, capfd, turns):
    scanned(document, turns)
    regions = regions_of(document)
    paragraph = find(regions, "vinegar")
    assert (paragraph.text, paragraph.headings) == (" ".join(LINES), ("Descaling",))
    (figure,) = figures_of(regions)
    drawn = {
        0: (100, 220, 300, 380),
        1: (320, 100, 480, 300),
        2: (200, 320, 400, 480),
        3: (220, 200, 380, 400),
    }
    assert regions[figure].bbox == pytest.approx(drawn[turns], abs=4)
    assert capfd.readouterr() == ("", "")


def test_a_download_stamp_does_not_pass_for_a_text_layer(document):
    scanned(document).insert_text((50, 690), "From a library", fontsize=8)
    assert " ".join(LINES) in texts(regions_of(document))


@pytest.mark.parametrize("hidden_by", [{"render_mode": 3}, {"overlay": False}])
def test_a_scans_own_text_layer_is_used_where_the_scan_has_ink(document, hidden_by):
    page = scanned(document)
    for y, line in ((150, LINES[0]), (165, LINES[1]), (550, "Nothing is printed here.")):
        page.insert_text((50, y), line, fontsize=12, **hidden_by)
    assert not read_page(document, 1).used_ocr
    assert texts(regions_of(document), Role.PARAGRAPH) == [" ".join(LINES)]


@pytest.mark.parametrize(("typed", "scans", "expected"), [(1, 2, True), (2, 1, False), (1, 0, False)])
def test_a_manual_seems_scanned_if_most_of_its_pages_are(document, typed, scans, expected):
    for _ in range(typed):
        Sheet(document).text(50, 150, *LINES)
    for _ in range(scans):
        scanned(document)
    assert seems_scanned(document) is expected


def test_blank_pages_and_wordless_drawings_skip_recognition(document, sheet):
    Sheet(document).drawing((100, 220, 300, 380))
    assert not any(read_page(document, number).used_ocr for number in (1, 2))
    assert [(region.page, region.role) for region in regions_of(document)] == [(2, Role.FIGURE)]
