"""One page as its parser hands it over. Boxes are in its reading frame until the manual is assembled."""

from dataclasses import dataclass
from typing import NamedTuple

from manualqa.layout.frames import Frame
from manualqa.layout.markers import Marker
from manualqa.schemas.regions import Box

ICON = "[icon]"
# Stands for a hyphen at a line's end, until the manual's vocabulary shows whether the word keeps it.
BREAK_HYPHEN = "\u00ad"
REGULAR_WEIGHT = 400
BOLD_WEIGHT = 700
UNKNOWN_FONT = ""
# Out of 255. Manuals mix several blacks, which no reader tells apart.
NOTICEABLE_COLOUR_STEP = 56


def colours_differ(a: int, b: int, step: int = NOTICEABLE_COLOUR_STEP) -> bool:
    return a != b and any(abs(x - y) >= step for x, y in zip(a.to_bytes(3), b.to_bytes(3), strict=True))


class Style(NamedTuple):
    size: float  # points
    weight: int  # as in CSS: 400 is regular and 700 bold
    colour: int  # 0xRRGGBB
    font: str


@dataclass(frozen=True, slots=True)
class Paragraph:
    box: Box
    text: str
    style: Style
    lines: int
    marker: Marker | None
    # The shaded or framed area that it is printed in.
    panel: Box | None
    # A running header that was kept, on the first page that has it, as its chapter's title.
    opens_chapter: bool = False
    # Where each `[icon]` of the text is printed.
    icons: tuple[Box, ...] = ()


@dataclass(frozen=True, slots=True)
class Figure:
    box: Box
    callouts: tuple[str, ...]
    # One raster image with nothing drawn over it.
    is_photo: bool
    has_leader_lines: bool
    # Its bare number or letter on a sheet of figures, such as "5" or "B2".
    name: str = ""


class Cell(NamedTuple):
    text: str
    columns: range
    # Repeated from the row above, which it also spans.
    carried: bool = False
    icons: tuple[Box, ...] = ()
    # Set when the manual is assembled, since a row may inherit cells from an earlier page.
    page: int = 0


class RegionFeatures(NamedTuple):
    """What sets a header row apart from the others."""

    size: int
    weight: int
    colour: int
    shading: int | None


@dataclass(frozen=True, slots=True)
class Row:
    box: Box
    cells: tuple[Cell, ...]  # without the empty ones
    look: RegionFeatures
    # False where only a line break parts it from the row above, in a table that has rules.
    ruled_off: bool = True


@dataclass(frozen=True, slots=True)
class Table:
    box: Box
    rows: tuple[Row, ...]
    columns: int


Block = Paragraph | Figure | Table


@dataclass(frozen=True, slots=True)
class PageDraft:
    number: int
    frame: Frame
    blocks: tuple[Block, ...]  # in reading order
    used_ocr: bool
