"""One line of an answer, ready to be set as a paragraph, a list's entry or a table's row."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from manualqa.layout.drafts import ICON
from manualqa.layout.markers import Kind, Marker, split_marker
from manualqa.printing.escaping import escape, image, one_line
from manualqa.schemas.regions import Role

ICON_ALT = ICON.strip("[]")

_MAY_HAVE_MARKER = (Role.STEP, Role.ITEM, Role.LEGEND, Role.NOTE, Role.WARNING)
# These open an entry, but also say something.
_TICKS_AND_CROSSES = ("✓", "✔", "✗")
# The mark of a footnote, or the sign of a number.
_NO_BULLET = re.compile(r"[*※]|[-–−>] \d")
_BARE_NUMBER = re.compile(r"(\d{1,2}) (?=\D)")


@dataclass(frozen=True)
class PrintedCell:
    column: int
    # Both are Markdown.
    header: str
    text: str


@dataclass(frozen=True)
class Line:
    # Plain text, without the marker if the list prints that itself.
    text: str
    role: Role = Role.PARAGRAPH
    marker: Marker | None = None
    # A path for each `[icon]` in the text, or none at all.
    icons: Sequence[str] = ()
    # Lines with the same unit are parts of one list, table or note.
    unit: tuple[str, int] | None = None
    # Its page and left edge, which show what is nested.
    page: int = 0
    left: float = 0.0
    cells: Sequence[PrintedCell] = ()
    # Markdown blocks that belong right under it.
    pictures: Sequence[str] = ()

    @property
    def markdown(self) -> str:
        return inline(self.text, self.icons)


def inline(text: str, icons: Sequence[str]) -> str:
    """Escaped, and with an image for each `[icon]` if there are any."""
    text = one_line(text)
    if not icons:
        return escape(text)
    first, *rest = map(escape, text.split(ICON))
    return first + "".join(image(ICON_ALT, path) + after for path, after in zip(icons, rest, strict=True))


def without_marker(text: str, role: Role) -> tuple[Marker | None, str]:
    """The marker, and the text that a Markdown list must print after its own bullet or number."""
    if role not in _MAY_HAVE_MARKER or _NO_BULLET.match(text):
        return None, text
    marker, rest = split_marker(text)
    if marker is None:
        bare = _BARE_NUMBER.match(text)
        if bare and role in (Role.STEP, Role.ITEM, Role.LEGEND) and not text[bare.end()].islower():
            return Marker(Kind.NUMBER, int(bare[1])), text[bare.end() :]
        return None, text
    if text.startswith(_TICKS_AND_CROSSES):
        return marker, text
    if not marker.ordinal:
        return marker, rest
    # Markdown has no lists with letters, or with numbers such as "3-1".
    numbers = re.findall(r"\d+", unicodedata.normalize("NFKC", text.removesuffix(rest)))
    is_counted = marker.kind is not Kind.LETTER and len(numbers) == 1
    return (Marker(Kind.NUMBER, marker.ordinal), rest) if is_counted else (None, text)
