"""Tables, icons, figures and evidence, from PDFs that the tests draw."""

import math
import random
from dataclasses import replace

import numpy as np
import pymupdf
import pytest

from manualqa.layout.limits import MAX_CROP_PIXELS
from manualqa.printing.escaping import image_paths
from manualqa.schemas.answers import OMISSION
from manualqa.schemas.regions import Role
from tests.layout.sheets import RED, SENTENCE, Sheet, figures_of
from tests.printing.press import Press, html, region

BLUE, GREEN = (0, 0, 1), (0, 1, 0)
XS = 50, 150, 300, 450
HEADER = "Code", "Cause", "Remedy"
ROWS = ("E1", "No water", "Open the tap"), ("E2", "Door open", "Shut it"), ("E3", "Too hot", "Wait")


def inked(picture, colour):
    pixels = np.asarray(picture.convert("RGB"))
    return (np.abs(pixels - 255 * np.array(colour)) < 60).all(axis=2)


def colours_in(picture):
    return [colour for colour in (RED, GREEN, BLUE) if inked(picture, colour).any()]


def icon(sheet, x, baseline, colour, size=10):
    sheet.page.draw_circle((x + size / 2, baseline - 4), size / 2, color=None, fill=colour)


def icon_sentence(sheet, y, colours=(RED, BLUE)):
    for x, words in ((50, "Hold the"), (105, "and"), (140, "buttons for three seconds.")):
        sheet.text(x, y, words)
    icon(sheet, 91, y, colours[0])
    icon(sheet, 125, y, colours[1], size=12)


def crop(press, number):
    return press.pictures[press.print(number, shown=[number])["regions"][0]["image"]]


@pytest.mark.parametrize("old_store", [False, True])
@pytest.mark.parametrize("rules", ["grid", "rows", "none"])
def test_rows_are_a_table_with_its_header(document, sheet, rules, old_store):
    sheet.table(100, XS, [HEADER, *ROWS], rules)
    press = Press(document, old_store=old_store)
    assert html(press.print(press.number("E1"), press.number("E3"))) == (
        "<table><thead><tr><th>Code</th><th>Cause</th><th>Remedy</th></tr></thead><tbody>"
        "<tr><td>E1</td><td>No water</td><td>Open the tap</td></tr>"
        "<tr><td>E3</td><td>Too hot</td><td>Wait</td></tr></tbody></table>"
    )


@pytest.mark.parametrize("old_store", [False, True])
def test_rows_of_names_and_values_need_no_header(document, sheet, old_store):
    sheet.table(
        100, XS[:3], [("Weight", "4 kg"), ("Depth", "30 cm"), ("Power", "900 W")], "grid", header=False
    )
    press = Press(document, old_store=old_store)
    assert html(press.print(1)) == "<p><strong>Depth:</strong> 30 cm</p>"
    assert "<tr><td>Weight</td><td>4 kg</td></tr><tr><td>Depth</td>" in html(press.print(0, 1))


def test_a_cell_may_hold_what_parts_the_rows_text(document, sheet):
    sheet.table(100, XS, [HEADER, ("E0", "a | Remedy: b", "c"), *ROWS], "grid")
    press = Press(document)
    assert "<td>E0</td><td>a | Remedy: b</td><td>c</td>" in html(press.print(press.number("E0")))


@pytest.mark.parametrize("on_next_page", [False, True])
def test_a_rows_crop_has_its_header_and_nothing_of_its_neighbours(document, sheet, on_next_page):
    sheet.fill((50, 100, 450, 121), GREEN)
    sheet.table(100, XS, [HEADER, *ROWS], "grid")
    top = 122
    if on_next_page:
        sheet, top = Sheet(document), 82
        rows = [("E9", "Blocked", "Rinse it."), *([f"{cell}0" for cell in row] for row in ROWS)]
        sheet.table(60, XS, rows, "grid", header=False)
    # In the middle column, the neighbours are filled up to the rules.
    for row, colour in enumerate((RED, BLUE, RED)):
        sheet.page.draw_rect((150, top + 22 * row + 1, 300, top + 22 * row + 21), None, colour, overlay=False)
    press = Press(document)
    picture = crop(press, press.number("E20" if on_next_page else "E2"))
    assert colours_in(picture) == [GREEN, BLUE]
    assert np.nonzero(inked(picture, GREEN))[0].max() < np.nonzero(inked(picture, BLUE))[0].min()


def test_a_cell_that_spans_rows_is_not_cut(document, sheet):
    sheet.table(100, XS, [HEADER, ROWS[0], (None, "Kinked hose", "Bend it back"), *ROWS[1:]], "grid")
    press = Press(document)
    spanned, plain = crop(press, press.number("Kinked")), crop(press, press.number("E2"))
    assert spanned.height - plain.height == pytest.approx(2 * 22, abs=2)


def test_tightly_set_lines_leave_no_sliver(document, sheet):
    sheet.text(50, 100, "gypsy jigging quay " * 3, color=RED)
    sheet.text(50, 110.5, SENTENCE, color=BLUE, font="hebo")
    sheet.text(50, 121, "Hold the lid till full " * 3, color=RED)
    line = region(Role.PARAGRAPH, SENTENCE)
    box = 50, 110.5 - 8.8, 50 + pymupdf.get_text_length(SENTENCE, "hebo", 10), 110.5 + 2.4
    press = Press(document, [replace(line, bbox=box)])
    assert colours_in(crop(press, 0)) == [BLUE]


@pytest.mark.parametrize("rotation", [0, 90])
def test_each_icon_is_a_small_image_in_its_place(document, sheet, rotation):
    icon_sentence(sheet, 100)
    sheet.page.set_rotation(rotation)
    press = Press(document)
    printed = press.print(0)
    first, second = image_paths(printed["markdown"])
    assert html(printed) == (
        f'<p>Hold the <img src="{first}" alt="icon" /> and <img src="{second}" alt="icon" /> '
        "buttons for three seconds.</p>"
    )
    for path, colour in ((first, RED), (second, BLUE)):
        picture = press.pictures[path]
        assert colours_in(picture) == [colour] and 20 <= picture.height <= 32
        # All of the disc, and little else.
        assert inked(picture, colour).mean() == pytest.approx(math.pi / 4, abs=0.15)


def test_an_excerpt_has_its_own_icons(document, sheet):
    icon_sentence(sheet, 100)
    press = Press(document)
    printed = press.print((0, f"{OMISSION} and [icon] buttons {OMISSION}"))
    assert [colours_in(press.pictures[path]) for path in image_paths(printed["markdown"])] == [[BLUE]]


def test_an_icon_in_a_cell(document, sheet):
    sheet.table(100, XS, [HEADER, ("", "No salt", "Refill"), *ROWS], "grid")
    icon(sheet, 90, 137, RED)
    press = Press(document)
    printed = press.print(press.number("No salt"))
    [path] = image_paths(printed["markdown"])
    assert f'<td><img src="{path}" alt="icon" /></td><td>No salt</td>' in html(printed)
    assert colours_in(press.pictures[path]) == [RED]


def test_an_old_store_shows_the_sentence_as_printed_in_place_of_its_icons(document, sheet):
    icon_sentence(sheet, 100)
    press = Press(document, old_store=True)
    printed = press.print(0)
    [path] = image_paths(printed["markdown"])
    assert html(printed).startswith("<p>Hold the [icon] and [icon] buttons for three seconds.</p><p><img")
    assert colours_in(press.pictures[path]) == [RED, BLUE]


def test_a_figure_is_sharp_and_has_its_caption_once(document, sheet):
    sheet.text(50, 100, "Lift the filter out as in Figure 2, and rinse it.")
    sheet.drawing((50, 130, 330, 250))
    sheet.text(50, 265, "Figure 2: The <fine> filter")
    press = Press(document)
    printed = press.print(0, press.number("<fine>"), shown=figures_of(press.regions))
    [figure] = printed["regions"]
    assert figure["alt"] == "Figure 2: The <fine> filter"
    assert html(printed).endswith(
        f'rinse it.</p><p><img src="{figure["image"]}" alt="Figure 2: The &lt;fine&gt; filter" /></p>'
        "<p><em>Figure 2: The &lt;fine&gt; filter</em></p>"
    )
    assert 1400 <= press.pictures[figure["image"]].width <= 1600


def test_a_figures_call_outs_are_text_only_if_the_figure_is_not_shown(document, sheet):
    sheet.drawing((50, 130, 330, 250))
    press = Press(document)
    [number] = figures_of(press.regions)
    quoted = number, "Filter cup; Flat sieve"
    assert html(press.print(quoted)) == "<p>Filter cup; Flat sieve</p>"
    assert html(press.print(quoted, shown=[number])).startswith("<p><img")


@pytest.mark.parametrize("box", [(0, 0, 14000, 14000), (9, 9, 300, 900), (20000, -50, 20000, -50)])
def test_any_box_gives_a_picture_within_the_pixel_limit(document, box):
    document.new_page(width=14000, height=14000)
    picture = crop(Press(document, [replace(region(Role.FIGURE, "Dial"), bbox=box)]), 0)
    assert 0 < picture.width * picture.height <= MAX_CROP_PIXELS


def revision(shift=(0, 0), pages_before=0, minutes=20, colours=(RED, BLUE), spokes=40, warning="It is hot."):
    """The names of the pictures, and the evidence, of an answer that quotes all of a page."""
    document = pymupdf.open()
    for _ in range(pages_before):
        Sheet(document)
    sheet = Sheet(document)
    icon_sentence(sheet, 80, colours)
    sheet.text(50, 120, f"WARNING: {warning}")
    sheet.text(50, 160, f"Leave the tank to soak for {minutes} minutes.")
    sheet.table(200, XS, [HEADER, *ROWS], "grid")
    sheet.drawing((100, 350, 300, 500))
    for spoke in range(spokes):
        sheet.line(200, 425, 200 + 70 * math.cos(spoke), 425 + 70 * math.sin(spoke))
    moved = f"1 0 0 1 {shift[0]} {shift[1]} cm\n".encode() + sheet.page.read_contents()
    document.update_stream(first := sheet.page.get_contents()[0], moved)
    sheet.page.set_contents(first)
    press = Press(document)
    quoted = [press.number(words) for words in ("Hold", "WARNING", "soak", "E2")]
    printed = press.print(*quoted, shown=quoted + figures_of(press.regions))
    assert len(press.pictures) == 7
    return set(press.pictures), printed["evidence"]


def test_a_move_changes_no_name_and_no_evidence():
    rng, before = random.Random(0), revision()
    for pages_before in range(6):
        shift = round(rng.uniform(-1, 1), 3), round(rng.uniform(-40, 40), 3)
        assert revision(shift, pages_before) == before, shift


@pytest.mark.parametrize(
    ("change", "renamed"),
    [
        ({"minutes": 30}, 1),
        ({"warning": "It is wet."}, 1),
        ({"spokes": 41}, 1),
        ({"colours": (RED, GREEN)}, 2),
    ],
)
def test_a_change_renames_only_its_own_pictures_and_changes_the_evidence(change, renamed):
    (names, evidence), (new_names, new_evidence) = revision(), revision(**change)
    assert len(new_names - names) == renamed and new_evidence != evidence
