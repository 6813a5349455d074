"""A manual as a list of regions in reading order. A region's number is its position in that list."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

# x0, y0, x1, y1 in points from the top left of the page as a viewer shows it.
Box = tuple[float, float, float, float]


class Label(StrEnum):
    """The six classes of the MPMQA paper."""

    TEXT = "text"
    TITLE = "title"
    PRODUCT_IMAGE = "product_image"
    ILLUSTRATION = "illustration"
    TABLE = "table"
    GRAPHIC = "graphic"


class Role(StrEnum):
    """What a region does in the document, which decides what is quoted along with it."""

    HEADING = "heading"
    PARAGRAPH = "paragraph"
    STEP = "step"  # one step of a procedure; its text starts with its number or bullet, if it has one
    ITEM = "item"  # one entry of a list that is no procedure
    NOTE = "note"
    WARNING = "warning"
    CAPTION = "caption"
    LEGEND = "legend"  # one entry that names a call-out of a figure
    HEADER_ROW = "header_row"
    ROW = "row"  # its text carries the column headers and spanning cells
    FIGURE = "figure"  # its text is the call-outs inside it
    CONTENTS = "contents"  # part of a table of contents or an index; never retrieved


class Area(NamedTuple):
    page: int
    box: Box


# In place of a column's number: the cell names a group of rows, such as "Battery" in a table of data.
GROUP_COLUMN = -1


class Cell(NamedTuple):
    """What a row says in one column. A cell that spans several columns is repeated for each."""

    column: int
    header: str
    text: str
    # Where each `[icon]` of the header, and then of the text, is printed.
    icons: tuple[Area, ...] = ()
    # It spans this row and the one above.
    carried: bool = False


class RegionFeatures(NamedTuple):
    """What a model with layout or vision sees of a region."""

    # As shares of the page's width and height.
    box: Box
    # A vector of little-endian float16; empty without vision.
    appearance: bytes


@dataclass(frozen=True, slots=True)
class Region:
    page: int
    label: Label
    role: Role
    bbox: Box
    text: str
    # Outermost first. A heading's own text is the last entry of its path.
    headings: tuple[str, ...]
    # Shared by a heading and everything up to the next heading, across columns and pages.
    section: int
    # Shared by the parts of one procedure, list, legend, table, note or broken paragraph.
    unit: int
    # Numbers of the figure regions that this region captions, explains or is illustrated by.
    figures: tuple[int, ...] = ()
    # ISO 639-1, set only in a manual of several languages.
    language: str = ""
    # Set only for a model that uses it.
    look: RegionFeatures | None = None
    # Where each `[icon]` of the text is printed. A row's are in its cells. Older stores have neither.
    icons: tuple[Area, ...] = ()
    cells: tuple[Cell, ...] = ()
