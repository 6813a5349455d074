"""MuPDF's text of a page. Single characters are slow to fetch, so they come only for lines that need them."""

from collections import defaultdict
from functools import cached_property
from typing import Any

import pymupdf
from pymupdf import mupdf

from manualqa.layout.source.lines import RawLine

# Its box, its text, and the numbers of its block, its line and itself.
RawWord = tuple[float, float, float, float, str, int, int, int]


class PageText:
    def __init__(self, page: pymupdf.Page) -> None:
        # `Page.get_textpage` would add the annotations, and a display list loses spaces that are drawn alone.
        self._page = mupdf.FzStextPage(mupdf.fz_bound_page(page.this))
        device = mupdf.fz_new_stext_device(self._page, mupdf.FzStextOptions(pymupdf.TEXT_CLIP))
        mupdf.fz_run_page_contents(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
        mupdf.fz_close_device(device)
        self._text_page = pymupdf.TextPage(self._page)
        self.lines: list[RawLine] = []
        for order, block in enumerate(self._text_page.extractDICT()["blocks"]):
            for index, line in enumerate(block["lines"]):
                line["place"], line["block"] = (block["number"], index), (order, len(block["lines"]))
                self.lines.append(line)
        self._words: dict[tuple[int, int], list[RawWord]] = defaultdict(list)
        for word in self._text_page.extractWORDS():
            self._words[word[5:7]].append(word)
        self._block_lines: dict[int, list[Any]] = {}

    def words(self, line: RawLine) -> list[RawWord]:
        """They are another line's if MuPDF left out an earlier one, so check them against its text."""
        return self._words[line["place"]]

    def load_characters(self, line: RawLine) -> None:
        """Gives each span of the line its "chars"."""
        if not line["spans"] or "chars" in line["spans"][0]:
            return
        (number, index), (order, count) = line["place"], line["block"]
        if number not in self._block_lines:
            self._block_lines[number] = list(self._blocks[number])
        if len(self._block_lines[number]) == count:
            buffer, bounds = mupdf.fz_new_buffer(64), mupdf.FzRect(self._page.m_internal.mediabox)
            pymupdf.JM_make_spanlist(line, self._block_lines[number][index], 1, buffer, bounds)
        else:  # some of the block's lines are off the page
            line["spans"] = self._all_characters[order]["lines"][index]["spans"]

    @cached_property
    def _blocks(self) -> list[Any]:
        return list(self._page)

    @cached_property
    def _all_characters(self) -> list[dict[str, Any]]:
        blocks: list[dict[str, Any]] = self._text_page.extractRAWDICT()["blocks"]
        return blocks
