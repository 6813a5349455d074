"""A finding's Markdown and evidence, made from the regions that it quotes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from manualqa.layout.drafts import ICON
from manualqa.printing.blocks import markdown_of
from manualqa.printing.cutouts import Crop, Kind
from manualqa.printing.escaping import image, one_line
from manualqa.printing.framing import alt_of, crop_of, worded_call_outs
from manualqa.printing.lines import Line, PrintedCell, inline, without_marker
from manualqa.printing.manual import Manual
from manualqa.printing.tables import cells_from_text, cells_without_header, without_lone_bullet
from manualqa.schemas.answers import OMISSION, Finding, PrintedFinding, QuotedLine, RegionHit
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.regions import Area, Cell, Region, Role


class _Figure(NamedTuple):
    manual: str
    number: int
    caption: int | None
    pixels: str
    blocks: list[str]


class Picture(NamedTuple):
    # A hash of its pixels.
    pixels: str
    path: str


# Both take a manual's name.
ManualOf = Callable[[str], Manual]
Draw = Callable[[str, Crop], Picture]


def print_finding(finding: Finding, manual_of: ManualOf, draw: Draw) -> PrintedFinding:
    if not finding["text"]:
        return {**finding, "markdown": None, "evidence": None}
    return _Printer(finding, manual_of, draw).printed()


class _Printer:
    def __init__(self, finding: Finding, manual_of: ManualOf, draw: Draw) -> None:
        self._finding, self._manual_of, self._draw = finding, manual_of, draw
        self._figures: list[_Figure] = []
        # Of the icons, and the crops that stand in for icons, in the order of the text.
        self._inline_pixels: list[str] = []

    def printed(self) -> PrintedFinding:
        finding = self._finding
        regions = [self._drawn(hit) for hit in finding["regions"]]
        lines = [self._line(quoted) for quoted in finding["quoted"]]
        if finding["text_source"] == "quotation":
            markdown = self._quotation(lines)
        else:
            markdown = self._written(finding["text"] or "", regions)
        # A revision may break a paragraph elsewhere, so the ends of lines do not count.
        words = " ".join(quoted["text"] for quoted in finding["quoted"]).split()
        evidence = fingerprint(words, self._inline_pixels, sorted(f.pixels for f in self._figures))
        return {**finding, "regions": regions, "markdown": markdown, "evidence": evidence}

    def _drawn(self, hit: RegionHit) -> RegionHit:
        name = hit["manual"]
        manual = self._manual_of(name)
        numbers = manual.shown_by(hit)
        picture, alt = self._draw(name, crop_of(manual, numbers)), alt_of(manual, numbers)
        if manual.regions[numbers[0]].role is Role.FIGURE:
            caption = manual.caption_of(numbers[0])
            blocks = [image(alt, picture.path)]
            if caption is not None:
                blocks.append(f"*{inline(manual.regions[caption].text, ())}*")
            self._figures.append(_Figure(name, numbers[0], caption, picture.pixels, blocks))
        return {**hit, "image": picture.path, "alt": alt}

    def _quotation(self, lines: Sequence[Line]) -> str:
        """A figure stands under the one step that it illustrates, and otherwise at the end."""
        lines, quoted, at_end = list(lines), self._finding["quoted"], []
        for figure in self._figures:
            regions = self._manual_of(figure.manual).regions
            own = {
                place: line["region"]
                for place, line in enumerate(quoted)
                if line["manual"] == figure.manual and line["region"] is not None
            }
            citing = [place for place, number in own.items() if figure.number in regions[number].figures]
            steps = [place for place in citing if lines[place].role is Role.STEP and lines[place].text]
            if len(steps) == 1:
                step = lines[steps[0]]
                lines[steps[0]] = replace(step, pictures=[*step.pictures, *figure.blocks])
            else:
                at_end += figure.blocks
            # The picture brings its own call-outs and caption.
            for place in (place for place, n in own.items() if n in (figure.number, figure.caption)):
                lines[place] = Line("")
        return "\n\n".join(filter(None, [markdown_of([line for line in lines if line.text]), *at_end]))

    def _written(self, text: str, regions: Sequence[RegionHit]) -> str:
        """A model's text. It may have moved the icons, so the crops that have any follow it."""
        lines = []
        for written in filter(None, map(one_line, text.splitlines())):
            marker, rest = without_marker(written, Role.NOTE)
            lines.append(Line(rest, marker=marker))
        with_icons = [hit for hit in regions if ICON in text and ICON in hit["text"]]
        crops = [image(hit["alt"] or "", hit["image"] or "") for hit in with_icons]
        figures = [block for figure in self._figures for block in figure.blocks]
        body = markdown_of([line for line in lines if line.text])
        return "\n\n".join(filter(None, dict.fromkeys([body, *crops, *figures])))

    def _line(self, quoted: QuotedLine) -> Line:
        """Its text is empty if there is nothing to print."""
        name, number, text = quoted["manual"], quoted["region"], one_line(quoted["text"])
        manual = self._manual_of(name)
        if number is None:
            role = Role.PARAGRAPH if text == OMISSION else Role.HEADING
            return Line(manual.without_section_number(text, None), role)
        region = manual.regions[number]
        if region.role is Role.FIGURE:
            return Line("; ".join(worded_call_outs(text)))
        marker, rest = without_marker(text, region.role)
        if marker is None and region.role in (Role.HEADING, Role.PARAGRAPH):
            rest = manual.without_section_number(text, region)
        line = Line(
            rest,
            region.role,
            marker,
            unit=(name, region.unit),
            page=region.page,
            left=region.bbox[0],
        )
        if region.role is Role.ROW and (cells := region.cells or _parsed_cells(manual, number)):
            line = replace(line, cells=[self._cell(name, cell) for cell in cells])
            lacks_icons = any(ICON in cell.header + cell.text and not cell.icons for cell in cells)
        else:
            line = replace(line, icons=self._icons(name, _icons_in(text, region)))
            lacks_icons = ICON in text and not line.icons
        if lacks_icons:
            # An older store does not say where the icons are, so the reader is shown the print itself.
            crop = self._inline_image(name, crop_of(manual, [number]))
            line = replace(line, pictures=[image(alt_of(manual, [number]), crop)])
        return line

    def _cell(self, manual: str, cell: Cell) -> PrintedCell:
        icons, in_header = self._icons(manual, cell.icons), cell.header.count(ICON)
        text = inline(without_lone_bullet(cell.text), icons[in_header:])
        return PrintedCell(cell.column, inline(cell.header, icons[:in_header]), text)

    def _icons(self, manual: str, areas: Sequence[Area]) -> list[str]:
        return [self._inline_image(manual, Crop(Kind.ICON, (area,))) for area in areas]

    def _inline_image(self, manual: str, crop: Crop) -> str:
        picture = self._draw(manual, crop)
        self._inline_pixels.append(picture.pixels)
        return picture.path


def _parsed_cells(manual: Manual, row: int) -> list[Cell]:
    text, header = manual.regions[row].text, manual.header_of(row)
    return (
        cells_without_header(text) if header is None else cells_from_text(text, manual.regions[header].text)
    )


def _icons_in(text: str, region: Region) -> Sequence[Area]:
    """The icons of a region's text, or of an excerpt from it."""
    whole = one_line(region.text)
    start = whole.find(text.removeprefix(OMISSION).removesuffix(OMISSION).strip())
    if start < 0 or whole.count(ICON) != len(region.icons):
        return ()
    skipped = whole.count(ICON, 0, start)
    return region.icons[skipped : skipped + text.count(ICON)]
