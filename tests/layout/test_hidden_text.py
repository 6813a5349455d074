"""Only what a reader can see is quoted."""

import pymupdf
import pytest

from tests.layout.sheets import BLACK, GREY, SENTENCE, WHITE, regions_of, texts

SECRET = "Internal draft: recall pending."
SPOT = (45, 288, 250, 306)


def painted_over(sheet):
    sheet.text(50, 300, SECRET)
    sheet.fill(SPOT, WHITE)


def under_a_picture(sheet):
    sheet.text(50, 300, SECRET)
    sheet.photo(SPOT)


def black_on_black(sheet):
    sheet.fill(SPOT, BLACK)
    sheet.text(50, 300, SECRET)


def on_a_hidden_layer(sheet):
    sheet.text(50, 300, SECRET, oc=sheet.page.parent.add_ocg("Draft", on=False))


def outside_the_crop_box(sheet):
    sheet.text(50, 650, SECRET)
    sheet.page.set_cropbox(pymupdf.Rect(0, 0, 500, 600))


def in_an_annotation(sheet):
    page = sheet.page
    page.add_freetext_annot(SPOT, SECRET)


@pytest.mark.parametrize(
    "hide",
    [
        painted_over,
        under_a_picture,
        black_on_black,
        on_a_hidden_layer,
        outside_the_crop_box,
        in_an_annotation,
        pytest.param(lambda sheet: sheet.text(50, 300, SECRET, color=WHITE), id="white_on_white"),
        pytest.param(lambda sheet: sheet.text(50, 300, SECRET, render_mode=3), id="not_painted"),
        pytest.param(lambda sheet: sheet.text(50, 300, SECRET, fill_opacity=0), id="transparent"),
        pytest.param(lambda sheet: sheet.text(50, 300, SECRET, size=0.5), id="microscopic"),
        pytest.param(lambda sheet: sheet.text(520, 300, SECRET), id="off_the_page"),
        pytest.param(
            lambda sheet: sheet.raw(f"q 0 0 9 9 re W n BT /helv 10 Tf 50 400 Td ({SECRET}) Tj ET Q"),
            id="clipped",
        ),
    ],
)
def test_unseen_text_is_left_out(document, sheet, hide):
    sheet.text(50, 150, SENTENCE)
    hide(sheet)
    assert " ".join(texts(regions_of(document))).strip() == SENTENCE


def test_a_correction_pasted_over_a_value_replaces_it(document, sheet):
    sheet.text(50, 150, "The fuse is rated 13 amps.")
    sheet.fill((126, 139, 139, 154), WHITE)
    sheet.text(127, 150, "10")
    assert texts(regions_of(document)) == ["The fuse is rated 10 amps."]


def test_text_under_a_tint_and_white_text_on_a_bar_are_kept(document, sheet):
    sheet.text(50, 300, SECRET)
    sheet.page.draw_rect(SPOT, color=None, fill=GREY, fill_opacity=0.4)
    sheet.page.draw_line((45, 397), (400, 397), width=16)
    sheet.text(50, 400, SENTENCE, color=WHITE)
    assert texts(regions_of(document)) == [SECRET, SENTENCE]


def test_a_slanted_watermark_is_left_out(document, sheet):
    sheet.text(50, 300, SENTENCE)
    sheet.text(
        100, 400, "SAMPLE COPY", size=40, color=GREY, morph=(pymupdf.Point(100, 400), pymupdf.Matrix(45))
    )
    assert texts(regions_of(document)) == [SENTENCE]
