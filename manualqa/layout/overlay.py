"""A page with its regions, their labels and their reading order drawn on it."""

from collections.abc import Sequence

import pymupdf

from manualqa.layout.crops import PageRenderer, as_image, encode_png
from manualqa.schemas.regions import Label, Region

OVERLAY_PIXELS = 1400
TAG_PIXELS = 11
COLOURS = {
    Label.TEXT: (0.0, 0.35, 0.9),
    Label.TITLE: (0.85, 0.0, 0.0),
    Label.TABLE: (0.0, 0.55, 0.1),
    Label.PRODUCT_IMAGE: (0.9, 0.45, 0.0),
    Label.ILLUSTRATION: (0.8, 0.0, 0.8),
    Label.GRAPHIC: (0.0, 0.6, 0.65),
}


def draw_regions(document: pymupdf.Document, number: int, regions: Sequence[Region]) -> bytes:
    """Regions of other pages are skipped, so `regions` may be the whole manual's."""
    renderer = PageRenderer(document, number)
    scale = OVERLAY_PIXELS / max(renderer.size)
    picture = renderer.render(scale)
    # A fresh sheet has no rotation or crop box to undo, and the manual stays untouched.
    with pymupdf.open() as scratch:
        sheet = scratch.new_page(width=picture.width, height=picture.height)
        sheet.insert_image(sheet.rect, pixmap=picture)
        shape = sheet.new_shape()
        for order, region in enumerate((region for region in regions if region.page == number), 1):
            box, colour = pymupdf.Rect(region.bbox) * scale, COLOURS[region.label]
            shape.draw_rect(box)
            shape.finish(color=colour, width=1.2)
            tag = f"{order} {region.role if region.label is Label.TEXT else region.label}"
            width = pymupdf.get_text_length(tag, fontsize=TAG_PIXELS) + 4
            left = max(0, min(box.x1 - width / 2, picture.width - width))
            top = max(0, box.y0 - TAG_PIXELS / 2)
            shape.draw_rect((left, top, left + width, top + TAG_PIXELS + 1))
            shape.finish(color=None, fill=colour, fill_opacity=0.8)
            shape.insert_text((left + 2, top + TAG_PIXELS - 2), tag, fontsize=TAG_PIXELS, color=(1, 1, 1))
        shape.commit()
        return encode_png(as_image(sheet.get_pixmap(alpha=False)))
