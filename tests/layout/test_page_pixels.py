"""The pixels by which hidden text and drawn signs are judged."""

import numpy as np

from manualqa.layout.pdf import display_list_of
from manualqa.layout.source.visibility import Picture
from tests.layout.sheets import SENTENCE, WHITE


def test_colours_are_those_of_a_viewer_and_not_of_printing_inks(sheet):
    box = (40, 80, 300, 120)
    sheet.page.draw_rect(box, color=None, fill=(0, 0, 1))
    sheet.text(50, 100, SENTENCE, color=WHITE)
    sheet.page.draw_rect(box, color=None, fill=WHITE, fill_opacity=0.6)
    viewed = sheet.page.get_pixmap(clip=box)
    pixels = Picture(display_list_of(sheet.page), box, with_text=True, scale=1).at(box)
    assert np.array_equal(pixels.ravel(), np.frombuffer(viewed.samples, np.uint8))


def test_a_box_without_area_has_no_pixels(sheet):
    box = (500, 100, 500, 120)
    assert Picture(display_list_of(sheet.page), box, with_text=False).at(box).size == 0
