"""Whether a line goes on with the paragraph above it, or starts a new one."""

import re
from dataclasses import dataclass

from manualqa.layout.drafts import ICON, colours_differ
from manualqa.layout.geometry import centre_x, width
from manualqa.layout.markers import FIGURE_CAPTION, FOOTNOTE_OPENING, Kind, Marker, opening_alert
from manualqa.layout.sentences import ends_sentence, ends_with_colon, runs_on
from manualqa.layout.source.lines import Line

DEFAULT_LEADING_EMS = 1.35
LEADING_SLACK = 1.14
RUN_ON_LEADING_SLACK = 1.4
SAME_SIZE_RATIO = 1.09
TITLE_SIZE_RATIO = 1.2
ALIGNED_EMS = 0.5
MAX_INDENT_EMS = 4.0
MAX_WORD_EMS = 8.0
# A line this short is a label or a list entry, unless the sentence plainly runs on.
MIN_COLUMN_EMS = 9.0
LONG_LINE_EMS = 25.0

_PAGE_REFERENCE = re.compile(r"\w,? \d+$")
_CONTENTS_LEADER = re.compile(r"(?:[.…·_]\s?){3}\s*[\divx]+$")


@dataclass(slots=True)
class OpenParagraph:
    lines: list[Line]
    marker: Marker | None

    @property
    def text_left(self) -> float:
        """Where the text starts, after any marker or icon."""
        first = self.lines[0]
        skips = len(first.words) > 1 and (self.marker is not None or first.text.startswith(ICON))
        return first.words[skips].box[0]


class Seam:
    """The place where an open paragraph's last line meets the line under it."""

    def __init__(self, paragraph: OpenParagraph, line: Line) -> None:
        self._paragraph, self._line = paragraph, line
        self._first, self._last = paragraph.lines[0], paragraph.lines[-1]
        self._em = line.style.size
        self._is_second = len(paragraph.lines) == 1
        self._closed = ends_sentence(self._last.text) or ends_with_colon(self._last.text)
        self._running = runs_on(self._last.text, line.text)
        right = max(
            line.box[2],
            self._first.box[0] + MIN_COLUMN_EMS * self._em,
            *(other.box[2] for other in paragraph.lines),
        )
        # A line is full if the next one's first word would not have fitted on it.
        self._full = (
            self._last.box[2] + min(width(line.words[0].box), MAX_WORD_EMS * self._em) + self._em > right
        )
        self._hanging = bool(paragraph.marker) and line.box[0] > self._first.box[0] + ALIGNED_EMS * self._em

    def holds(self, marker: Marker | None, usual_leading_ems: float | None, body_size: float) -> bool:
        is_index = all(
            not line.is_prose and _PAGE_REFERENCE.search(line.text) for line in (self._last, self._line)
        )
        if is_index or _CONTENTS_LEADER.search(self._last.text[-16:]):
            return False
        if not marker and (self._continues_title(body_size) or self._ends_in_button_name()):
            return True
        return (
            self._is_close(usual_leading_ems)
            and not (marker and not self._is_wrapped_number(marker))
            and not self._opens_something()
            and not self._changes_type()
            and self._is_aligned()
        )

    @property
    def _drop_ems(self) -> float:
        return (self._line.baseline - self._last.baseline) / self._em

    def _continues_title(self, body_size: float) -> bool:
        """A title is broken where it reads best, however short that leaves its first line."""
        is_title = self._line.style == self._last.style and self._em > TITLE_SIZE_RATIO * body_size
        return is_title and self._drop_ems < LEADING_SLACK * DEFAULT_LEADING_EMS and not self._closed

    def _ends_in_button_name(self) -> bool:
        last, text = self._last, self._line.text
        return text.isupper() and ends_sentence(text) and last.is_prose and last.text[-1].islower()

    def _is_close(self, usual_leading_ems: float | None) -> bool:
        if self._drop_ems <= LEADING_SLACK * (usual_leading_ems or DEFAULT_LEADING_EMS):
            return True
        if self._is_second:
            cut_short = not self._closed and width(self._last.box) > LONG_LINE_EMS * self._em
            return self._running or (cut_short and usual_leading_ems is None)
        own_ems = (self._last.baseline - self._paragraph.lines[-2].baseline) / self._em
        return self._running and self._drop_ems <= RUN_ON_LEADING_SLACK * own_ems

    def _is_wrapped_number(self, marker: Marker) -> bool:
        """Whether a number starts the line only because the sentence wrapped there."""
        if marker.ordinal < 2 or self._closed or not self._full or not self._last.is_prose:
            return False
        left, own = self._line.box[0], self._paragraph.marker
        if own:
            return marker.kind is own.kind and self._hanging and abs(left - self._paragraph.text_left) < 1
        return not self._is_second and abs(left - self._last.box[0]) < 1

    def _opens_something(self) -> bool:
        """A caption, a note, a footnote, or the text under a note's label."""
        if FOOTNOTE_OPENING.match(self._line.text) and (
            self._closed or FOOTNOTE_OPENING.match(self._first.text)
        ):
            return True
        if FIGURE_CAPTION.match(self._line.text) and (self._closed or not self._full):
            return True
        label = opening_alert(self._first.text) if self._is_second else None
        return bool((label and label.label_only) or (opening_alert(self._line.text) and not self._running))

    def _changes_type(self) -> bool:
        new, old, marker = self._line.style, self._last.style, self._paragraph.marker
        same_size_ratio = TITLE_SIZE_RATIO if self._running and self._last.is_prose else SAME_SIZE_RATIO
        if max(new.size, old.size) > same_size_ratio * min(new.size, old.size):
            return True
        if new.weight == old.weight and not colours_differ(new.colour, old.colour):
            return False
        if self._running and (self._full or self._last.is_prose):
            return False
        if new.weight > old.weight:
            return self._closed or not self._full
        if self._hanging and marker and marker.kind is not Kind.NUMBER:
            return False  # an entry's name, and then its description
        follows_title = len(self._paragraph.lines) <= 2 and self._first.style == old
        return self._closed or not self._full or follows_title

    def _is_aligned(self) -> bool:
        indent_ems = (self._line.box[0] - self._last.box[0]) / self._em
        centred = abs(centre_x(self._line.box) - centre_x(self._last.box)) < ALIGNED_EMS * self._em
        if self._running:
            return centred or abs(indent_ems) < 2 * MAX_INDENT_EMS
        if self._hanging:
            return self._line.box[0] < self._paragraph.text_left + MAX_INDENT_EMS * self._em
        if self._paragraph.marker and self._closed and (self._is_second or indent_ems < -ALIGNED_EMS):
            return False  # back at the margin after a list entry
        if centred and not self._closed:
            return self._full or abs(indent_ems) > 1
        first_line_differs = self._is_second and (indent_ems < 0 or not self._closed)
        return self._full and abs(indent_ems) < (MAX_INDENT_EMS if first_line_differs else ALIGNED_EMS)
