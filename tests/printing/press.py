"""Prints quotations from a drawn PDF, or from bare regions, and renders the Markdown with a real parser."""

import re
from dataclasses import replace
from functools import cache, partial

import pymupdf
from markdown_it import MarkdownIt

from manualqa.layout.crops import PageRenderer
from manualqa.printing.cutouts import cut_out, pixel_hash
from manualqa.printing.manual import Manual
from manualqa.printing.printer import Picture, print_finding
from manualqa.retrieval.results import region_hit
from manualqa.schemas.regions import Label, Region
from tests.layout.sheets import regions_of

# With HTML switched on, so that a tag which is not escaped would get through.
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Press:
    def __init__(self, document=None, regions=None, old_store=False):
        self.regions = regions_of(document) if regions is None else regions
        if old_store:
            self.regions = [replace(region, icons=(), cells=()) for region in self.regions]
        self._renderer = cache(partial(PageRenderer, document and pymupdf.open(stream=document.tobytes())))
        self.pictures = {}

    def number(self, words):
        (found,) = (n for n, region in enumerate(self.regions) if words in region.text)
        return found

    def print(self, *quoted, shown=(), **fields):
        """Each of `quoted` is a region's number, or a pair of that (or None) and a text."""
        pairs = [(one, self.regions[one].text) if isinstance(one, int) else one for one in quoted]
        finding = {
            "text": "\n".join(text for _, text in pairs),
            "text_source": "quotation",
            "regions": [region_hit("manual", self.regions[number], 1.0) for number in shown],
            "quoted": [{"manual": "manual", "region": number, "text": text} for number, text in pairs],
        }
        return print_finding(finding | fields, lambda _: Manual(dict(enumerate(self.regions))), self._draw)

    def _draw(self, _, crop):
        pixels = pixel_hash(crop, self._renderer)
        self.pictures[f"images/{pixels}.png"] = cut_out(crop, self._renderer)
        return Picture(pixels, f"images/{pixels}.png")


def region(role, text, unit=0, left=50, page=1, headings=(), cells=()):
    return Region(page, Label.TEXT, role, (left, 0, 400, 20), text, headings, 0, unit, cells=cells)


def html(printed):
    return re.sub(r"\n", "", PARSER.render(printed["markdown"]))


def html_of(*regions):
    return html(Press(regions=regions).print(*range(len(regions))))
