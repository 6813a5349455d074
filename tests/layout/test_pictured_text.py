"""Text that is only an image on a typed page, and scans in other scripts."""

import io
import os

import numpy as np
import pymupdf
import pytest
from PIL import Image

from manualqa.layout.page import read_page
from manualqa.layout.source import cyrillic, ocr
from manualqa.layout.source.scraps import screen_labels
from manualqa.schemas.regions import Role
from tests.layout.sheets import BLACK, SENTENCE, WHITE, Sheet, figures_of, find, regions_of, texts

BODY = ["Drain the tank before the first frost, and leave", "the valve open for 45 minutes."]
HEADER = "Service archive. This copy is not kept up to date, so ask your dealer for the current edition."
ROWS = [
    ["Fabric", "Heat", "Time"],
    ["Cotton", "60 °C", "95 min"],
    ["Wool", "30 °C", "40 min"],
    ["Silk", "20 °C", "25 min"],
]
WHOLE = (0, 0, 500, 700)


def paste(sheet, draw, box, encoding="PNG", strips=1, dpi=170):
    """Adds, as pixels, the part `box` of what `draw` would put on the sheet."""
    with pymupdf.open() as original:
        printed = Sheet(original)
        draw(printed)
        pixmap = printed.page.get_pixmap(dpi=dpi, clip=box)
    image = Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples)
    if encoding == "JPEG":  # a scanner's grey paper and noise
        noise = np.random.default_rng(0).normal(0, 5, (image.height, image.width, 1))
        image = Image.fromarray((np.asarray(image) * 0.8 + 25 + noise).clip(0, 255).astype(np.uint8))
    if encoding == "TIFF":
        image = image.convert("1", dither=Image.Dither.NONE)
    x0, y0, x1, y1 = box
    for index in range(strips):
        top, bottom = (image.height * at // strips for at in (index, index + 1))
        file = io.BytesIO()
        image.crop((0, top, image.width, bottom)).save(file, encoding)
        step = (y1 - y0) / image.height
        place = x0, y0 + top * step, x1, y0 + bottom * step
        sheet.page.insert_image(place, stream=file.getvalue(), keep_proportion=False)


def draw_body(sheet):
    sheet.heading(50, 150, "Winter storage", size=20)
    sheet.text(50, 180, *BODY, size=11)


def typed_page(sheet):
    sheet.heading(50, 90, "Programmes")
    sheet.text(50, 115, *[SENTENCE] * 4)
    sheet.text(50, 500, "Spares are sold by your dealer.")


@pytest.mark.parametrize(
    ("box", "options"),
    [
        (WHOLE, {"encoding": "JPEG"}),
        ((30, 60, 470, 640), {"encoding": "TIFF", "dpi": 300}),
        ((30, 60, 470, 640), {"strips": 20}),
        ((40, 120, 330, 210), {}),
    ],
)
def test_a_scanned_body_under_a_typed_header(document, sheet, box, options):
    paste(sheet, draw_body, box, **options)
    sheet.text(50, 30, HEADER, HEADER.replace("Service", "Repair"), size=8)
    regions = regions_of(document)
    body = find(regions, "frost")
    assert (body.text, body.headings) == (" ".join(BODY), ("Winter storage",))
    assert " ".join(texts(regions)).count("Service archive") <= 1


def test_a_scanned_body_keeps_its_drawing(document, sheet):
    def draw(printed):
        printed.text(50, 120, *BODY * 4, size=11)
        printed.drawing((100, 300, 400, 560))

    paste(sheet, draw, WHOLE)
    sheet.text(50, 30, HEADER, HEADER.replace("Service", "Repair"), size=8)
    regions = regions_of(document)
    assert "45 minutes" in " ".join(texts(regions, Role.PARAGRAPH, Role.STEP))
    assert [regions[n].bbox for n in figures_of(regions)] == [pytest.approx((100, 300, 400, 560), abs=4)]


@pytest.mark.parametrize(
    ("rules", "shade", "encoding"),
    [("grid", None, "PNG"), ("grid", (0.7, 0.8, 0.9), "JPEG"), ("rows", None, "PNG"), ("none", None, "PNG")],
)
@pytest.mark.parametrize("margin", [0, 10])
def test_a_table_that_is_an_image(document, sheet, rules, shade, encoding, margin):
    def draw(printed):
        if shade:
            printed.fill((50, 220, 410, 242), shade)
        printed.table(220, [50, 170, 290, 410], ROWS, rules)

    typed_page(sheet)
    paste(sheet, draw, (50 - margin, 220 - margin, 410 + margin, 308 + margin), encoding)
    regions = regions_of(document)
    row = find(regions, "Wool")
    assert row.text.replace(" °", "°") == "Fabric: Wool | Heat: 30°C | Time: 40 min"
    assert row.headings == ("Programmes",)
    assert row.figures == tuple(figures_of(regions)) != ()
    assert find(regions, "Spares").headings == ("Programmes",)


@pytest.mark.parametrize(("paper", "ink"), [(WHITE, BLACK), ((1, 0.9, 0), BLACK), ((0.1, 0.1, 0.1), WHITE)])
@pytest.mark.parametrize("caption", ["", "Fig. 3 Rating plate"])
def test_a_label_that_is_an_image(document, sheet, paper, ink, caption):
    def draw(printed):
        printed.page.draw_rect((52, 222, 228, 298), fill=paper, color=ink, radius=0.1)
        printed.text(62, 242, "Type HX-40", "Input 230 V 50 Hz", "Power 1850 W", size=12, color=ink)

    typed_page(sheet)
    paste(sheet, draw, (50, 220, 230, 300))
    sheet.text(50, 315, caption)
    regions = regions_of(document)
    assert find(regions, "1850 W").role is not Role.FIGURE
    assert find(regions, "Spares").headings == ("Programmes",)


def test_the_words_of_a_screenshot_stay_in_its_figure(document, sheet):
    def draw(printed):
        printed.text(62, 170, "Settings", "1. Sound", "2. Picture", "3. Network", size=13)

    sheet.text(50, 130, "1. Press the menu key.")
    paste(sheet, draw, (50, 150, 200, 230))
    sheet.text(50, 260, "2. Select the network.")
    regions = regions_of(document)
    assert texts(regions, Role.STEP) == ["1. Press the menu key.", "2. Select the network."]
    assert find(regions, "Sound").role is Role.FIGURE


@pytest.mark.parametrize(
    "rows",
    [
        [("Language", "English"), ("Backlight", "Dim"), ("Beeper", "Off"), ("Units", "Metric")],
        [("Choose a slot", ""), ("1: Zone1", ""), ("2: Zone2", ""), ("3: Zone3", "")],
    ],
)
def test_a_menu_on_a_screen_makes_no_rows(document, sheet, rows):
    def draw(printed):
        for x, column in zip((60, 180), zip(*rows, strict=True), strict=True):
            printed.text(x, 240, *column, size=14)

    typed_page(sheet)
    paste(sheet, draw, (50, 220, 250, 305))
    assert find(regions_of(document), rows[0][0]).role is Role.FIGURE


@pytest.mark.parametrize(("scrap", "score"), [("7", 0.7), ("中", 1.0)])
def test_a_scrap_in_a_picture_is_not_quoted(document, sheet, monkeypatch, scrap, score):
    read = ocr._read

    def misread(pixels):
        return [r._replace(text=scrap, score=score) if "40" in r.text else r for r in read(pixels)]

    monkeypatch.setattr(ocr, "_read", misread)
    typed_page(sheet)
    paste(sheet, lambda printed: printed.table(220, [50, 170, 290, 410], ROWS, "grid"), (45, 215, 415, 313))
    row = find(regions_of(document), "Wool").text
    assert "Heat: 30" in row
    assert scrap not in row


def test_the_labels_of_a_screen_are_its_words():
    assert screen_labels(["Volume", "8", ">", "<Loud >["]) == ("Volume", "Loud")


def test_photos_and_drawings_on_a_typed_page_skip_recognition(document, sheet):
    typed_page(sheet)
    sheet.photo((50, 200, 200, 350))
    paste(sheet, lambda printed: printed.drawing((260, 210, 440, 340)), (250, 200, 450, 350))
    assert not read_page(document, 1).used_ocr


@pytest.mark.parametrize(("size", "shift"), [(11, 0), (8, 0), (9, 2), (10, -2)])
def test_a_loosely_fitted_text_layer_makes_no_icons(document, sheet, size, shift):
    paste(sheet, draw_body, WHOLE)
    for row, line in enumerate(BODY):
        x = 50
        for word in line.split():
            sheet.text(x + shift, 180 + 13.75 * row + shift, word, size=size, render_mode=3)
            x += pymupdf.get_text_length(f"{word} ", fontsize=11)
    assert texts(regions_of(document), Role.PARAGRAPH, Role.ITEM) == [" ".join(BODY)]


def scan_of(document, markup, degrees=0):
    sheet = Sheet(document)
    paste(sheet, lambda printed: printed.html((50, 150, 450, 400), markup), WHOLE, dpi=200)
    sheet.page.set_rotation(degrees)
    return texts(regions_of(document))


def test_a_scan_in_chinese(document):
    sentence = "每30天用温水清洗一次过滤器，不要使用溶剂。"
    assert scan_of(document, sentence) == [sentence]


RUSSIAN = "Промывайте фильтр теплой водой каждые 30 дней и сушите его на воздухе."


needs_tesseract = pytest.mark.skipif(
    not (cyrillic.language_data() or os.environ.get("CI")), reason="needs Tesseract's data"
)


@needs_tesseract
@pytest.mark.parametrize("degrees", [0, 90, 180])
def test_a_scan_in_russian(document, degrees):
    english = "The filter is behind the lower door."
    assert scan_of(document, f"<p>{RUSSIAN}</p><br><p>{english}</p>", degrees) == [RUSSIAN, english]


@needs_tesseract
def test_russian_lines_with_no_digit_or_stop_are_not_lost(document):
    lines = ["Напряжение сети 220 вольт.", "Не мойте основание водой", "Нет"]
    assert scan_of(document, "<br><br><br>".join(lines)) == lines


def test_an_unreadable_script_gives_no_scraps(document, monkeypatch):
    monkeypatch.setattr(cyrillic, "language_data", lambda: None)
    assert not any(scan_of(document, RUSSIAN))
