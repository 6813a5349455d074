"""One manual: its cover, contents, chapters and page furniture, and the questions asked of it."""

from collections.abc import Callable, Sequence

import pymupdf

from drawing.column import Column, Placed
from drawing.sketch import Sketch
from drawing.style import GREY, INK, WHITE, Style, text_width, write

GUTTER = 24


class Booklet:
    def __init__(self, name: str, product: str, style: Style) -> None:
        self.name, self.product, self.style = name, product, style
        self.document = pymupdf.open()
        self.outline: list[list] = []
        self.questions: list[dict[str, object]] = []
        width, height = style.page_size
        self.body = pymupdf.Rect(style.margin, 56, width - style.margin, height - 44)

    def _new_page(self) -> pymupdf.Page:
        width, height = self.style.page_size
        return self.document.new_page(width=width, height=height)

    def cover(self, subtitle: str, picture: Callable[[Sketch], None]) -> None:
        page, style, body = self._new_page(), self.style, self.body
        page.draw_rect((0, 0, page.rect.width, 130), color=None, fill=style.accent)
        write(page, body.x0, 48, self.product, style.bold_font, 26, WHITE)
        write(page, body.x0, 86, subtitle, style.body_font, 14, WHITE)
        frame = pymupdf.Rect(body.x0, 40 + page.rect.height / 3, body.x1, body.y1)
        Column(page, style, frame, self.outline).figure(picture)
        self._start("Contents")  # filled in by finish(), once the page numbers are known

    def _start(self, title: str) -> pymupdf.Page:
        page, style, body = self._new_page(), self.style, self.body
        write(page, body.x0, 24, f"{self.product}  |  User manual", style.body_font, 8, GREY)
        number = str(page.number + 1)
        x = body.x1 - text_width(number, style.body_font, 9) if page.number % 2 == 0 else body.x0
        write(page, x, body.y1 + 14, number, style.body_font, 9, GREY)
        if style.chapters == "band":
            page.draw_rect((body.x0, body.y0 - 5, body.x1, body.y0 + 25), color=None, fill=style.accent)
            write(page, body.x0 + 8, body.y0, title, style.bold_font, 17, WHITE)
        else:
            write(page, body.x0, body.y0, title, style.bold_font, 18)
        if style.chapters == "underline":
            page.draw_line((body.x0, body.y0 + 25), (body.x1, body.y0 + 25), color=style.accent, width=1.2)
        return page

    def chapter(self, title: str, columns: int = 1) -> list[Column]:
        page, body = self._start(title), self.body
        self.outline.append([1, title, page.number + 1])
        width = (body.width - GUTTER * (columns - 1)) / columns
        lefts = [body.x0 + i * (width + GUTTER) for i in range(columns)]
        frames = [pymupdf.Rect(x, body.y0 + 38, x + width, body.y1) for x in lefts]
        return [Column(page, self.style, frame, self.outline) for frame in frames]

    def ask(
        self,
        kind: str,
        question: str,
        answer: str | None = None,
        evidence: Sequence[Placed] = (),
        facts: Sequence[str] = (),
    ) -> None:
        self.questions.append(
            {
                "id": f"{self.name.rpartition('/')[2]}-{len(self.questions) + 1:02}",
                "manual": self.name,
                "kind": kind,
                "question": question,
                "answer": answer,
                "pages": sorted({part.page for part in evidence}),
                "regions": [{"page": p.page, "label": p.label, "bbox": list(p.bbox.irect)} for p in evidence],
                "facts": list(facts),
                "words": sum(part.words for part in evidence),
            }
        )

    def finish(self) -> bytes:
        page, style, body = self.document[1], self.style, self.body
        pitch = min(20, (body.height - 38) / len(self.outline))
        for row, (level, title, number) in enumerate(self.outline):
            font, size = style.bold_font if level == 1 else style.body_font, style.body_size
            y = body.y0 + 38 + row * pitch
            left = write(page, body.x0 + 14 * (level - 1), y, title, font, size).x1 + 4
            dots = "." * int((body.x1 - 12 - left) / text_width(".", style.body_font, size))
            write(page, left, y, dots, style.body_font, size, GREY)
            write(page, body.x1 - 7, y, str(number), font, size, INK)
        self.document.set_toc(self.outline)
        self.document.set_metadata({"title": f"{self.product} user manual"})
        for page in self.document:
            page.clean_contents()
        # No dates and no random file id, so that drawing again gives the same bytes.
        return self.document.tobytes(garbage=4, deflate=True, no_new_id=True)
