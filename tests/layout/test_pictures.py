"""Boxes and the pixels that they crop."""

import numpy as np
import pymupdf
import pytest

from manualqa.layout.crops import PageRenderer
from manualqa.layout.overlay import COLOURS, draw_regions
from manualqa.printing.cutouts import BORDER_POINTS, TEXT_PIXELS_PER_POINT, Crop, Kind, cut_out
from manualqa.schemas.regions import Area, Label
from tests.layout.sheets import RED, SENTENCE, pixels_of, regions_of

BLUE = (0, 0, 1)


def crop_of(renderer, box):
    return np.asarray(cut_out(Crop(Kind.ROWS, (Area(1, box),)), lambda _: renderer).convert("RGB"))


def coloured(pixels, colour):
    return (np.abs(pixels - 255 * np.array(colour)) < 60).all(axis=2)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("boxes", [{}, {"CropBox": "[30 80 460 660]"}, {"MediaBox": "[-40 25 480 690]"}])
def test_a_regions_crop_holds_all_of_it_and_nothing_else(document, sheet, rotation, boxes):
    sheet.text(80, 150, SENTENCE, color=BLUE)
    sheet.page.draw_oval((120, 300, 280, 380), color=None, fill=RED)
    for key, value in boxes.items():
        document.xref_set_key(sheet.page.xref, key, value)
    sheet.page.set_rotation(rotation)
    text, figure = regions_of(document)
    renderer = PageRenderer(document, 1)
    page = pixels_of(sheet.page.get_pixmap(matrix=pymupdf.Matrix(1, 1) * TEXT_PIXELS_PER_POINT).tobytes())
    assert text.text == SENTENCE
    assert renderer.size == tuple(sheet.page.rect)[2:]
    for region, colour, other in ((text, BLUE, RED), (figure, RED, BLUE)):
        crop = crop_of(renderer, region.bbox)
        assert coloured(crop, colour).sum() == pytest.approx(coloured(page, colour).sum(), rel=0.02)
        assert not coloured(crop, other).any()
        rows, columns = np.nonzero(coloured(page, colour))
        inked = np.array([columns.min(), rows.min(), columns.max(), rows.max()]) / TEXT_PIXELS_PER_POINT
        assert region.bbox == pytest.approx(tuple(inked), abs=3)


def test_a_crop_has_a_border_and_no_annotations(document, sheet):
    page = sheet.page
    page.add_rect_annot((100, 100, 200, 150))
    crop = crop_of(PageRenderer(document, 1), (100, 100, 200, 150))
    assert crop.shape[1] == pytest.approx((100 + 2 * BORDER_POINTS) * TEXT_PIXELS_PER_POINT, abs=5)
    assert (crop == 255).all()


def test_the_page_image_is_a_small_jpeg(document, sheet):
    sheet.fill((0, 0, 250, 700), RED)
    image = PageRenderer(document, 1).page_image()
    assert image.startswith(b"\xff\xd8")
    assert pixels_of(image).shape == (700, 500, 3)
    assert coloured(pixels_of(image), RED).mean() == pytest.approx(0.5, abs=0.01)


def test_the_overlay_outlines_each_region_on_a_rotated_page(document, sheet):
    sheet.text(80, 150, SENTENCE)
    sheet.drawing((120, 300, 280, 380))
    sheet.page.set_rotation(90)
    regions, content = regions_of(document), sheet.page.read_contents()
    overlay = pixels_of(draw_regions(document, 1, regions))
    rows, columns = np.nonzero(coloured(overlay, COLOURS[Label.ILLUSTRATION]))
    scale = overlay.shape[1] / 700
    assert (columns.min() / scale, rows.max() / scale) == pytest.approx(regions[1].bbox[::3], abs=2)
    assert sheet.page.read_contents() == content
