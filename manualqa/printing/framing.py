"""Which parts of which pages show an answer's region, and the words that stand in for that picture."""

from collections.abc import Sequence
from textwrap import shorten

from manualqa.layout.geometry import gap_x, union
from manualqa.layout.sentences import has_letters, without_icons
from manualqa.printing.cutouts import Crop, Kind
from manualqa.printing.manual import Manual
from manualqa.schemas.regions import Area, Label, Role

MAX_SPANNED_POINTS = 250
MAX_ALT_CHARACTERS = 200
MIN_CALL_OUT_CHARACTERS = 3


def crop_of(manual: Manual, numbers: Sequence[int]) -> Crop:
    """For regions of one label on one page."""
    regions = [manual.regions[number] for number in _with_spanned_rows(manual, numbers)]
    first = regions[0]
    # An icon may be taller than its line.
    icons = [icon.box for region in regions for icon in region.icons if icon.page == first.page]
    area = Area(first.page, union([*(region.bbox for region in regions), *icons]))
    if first.role is Role.FIGURE:
        return Crop(Kind.FIGURE, (area,))
    if first.label is not Label.TABLE:
        return Crop(Kind.TEXT, (area,))
    header = manual.header_of(numbers[0])
    if header is None or header in numbers:
        return Crop(Kind.ROWS, (area,))
    above = Area(manual.regions[header].page, manual.regions[header].bbox)
    if _is_sideways(above):
        return Crop(Kind.ROWS, (area,))
    return Crop(Kind.ROWS, _in_line(above, area))


def alt_of(manual: Manual, numbers: Sequence[int]) -> str:
    first = manual.regions[numbers[0]]
    if first.role is Role.FIGURE:
        text = _figure_words(manual, numbers[0])
    else:
        text = " ".join(manual.regions[number].text for number in numbers)
    text = without_icons(text)
    # `shorten` cuts only at spaces, which some scripts do not have.
    short = shorten(text, MAX_ALT_CHARACTERS, placeholder="…").removeprefix("…")
    return short or text[:MAX_ALT_CHARACTERS] or first.label.replace("_", " ")


def worded_call_outs(text: str) -> list[str]:
    """Of a figure's text, the call-outs that are more than a key such as "3" or "B"."""
    return [part for part in text.split("; ") if has_letters(part) and len(part) >= MIN_CALL_OUT_CHARACTERS]


def _figure_words(manual: Manual, number: int) -> str:
    figure, caption = manual.regions[number], manual.caption_of(number)
    heading = manual.without_section_number(figure.headings[-1], None) if figure.headings else ""
    title = "" if caption is None else manual.regions[caption].text
    call_outs = ", ".join(dict.fromkeys(worded_call_outs(figure.text)))
    # A caption such as "Fig. 5" says nothing of what is shown.
    if len(title.split()) <= 2:
        title = " – ".join(filter(None, (title, heading)))
    return ": ".join(filter(None, (title.rstrip(":. "), call_outs)))


def _with_spanned_rows(manual: Manual, numbers: Sequence[int]) -> Sequence[int]:
    """A cell that spans several rows may have its text beside any of them, so they are shown together."""
    regions, first, last = manual.regions, numbers[0], numbers[-1]

    def shares_with_row_above(number: int) -> bool:
        if number not in regions or not any(cell.carried for cell in regions[number].cells):
            return False
        row, above = regions[number], regions[number - 1]
        return (above.role, above.page, above.unit) == (Role.ROW, row.page, row.unit)

    while shares_with_row_above(first):
        first -= 1
    while shares_with_row_above(last + 1):
        last += 1
    if regions[last].bbox[3] - regions[first].bbox[1] > MAX_SPANNED_POINTS:
        return numbers
    return sorted({first, *numbers, last})


def _is_sideways(header: Area) -> bool:
    x0, y0, x1, y1 = header.box
    return y1 - y0 > x1 - x0


def _in_line(header: Area, row: Area) -> tuple[Area, Area]:
    """In a table without rules, each row's box is only as wide as its text."""
    if header.page != row.page or gap_x(header.box, row.box) >= 0:
        return header, row
    left, _, right, _ = union((header.box, row.box))
    return (
        Area(header.page, (left, header.box[1], right, header.box[3])),
        Area(row.page, (left, row.box[1], right, row.box[3])),
    )
