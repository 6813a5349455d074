"""Pages put together into a manual."""

import re
from collections import defaultdict
from collections.abc import Sequence

from manualqa.infra.collector import collector_paused
from manualqa.layout.drafts import Figure, PageDraft, Paragraph
from manualqa.layout.pdf import Bookmark
from manualqa.layout.sentences import without_icons
from manualqa.layout.structure.contents import mark_contents
from manualqa.layout.structure.entries import Entry
from manualqa.layout.structure.figure_links import figure_label, link_figures
from manualqa.layout.structure.footnotes import attach_footnotes
from manualqa.layout.structure.furniture import without_furniture
from manualqa.layout.structure.headings.detection import assign_headings, body_style
from manualqa.layout.structure.hyphens import resolve_hyphens
from manualqa.layout.structure.procedures.numbered_lists import demote_numbered_lists
from manualqa.layout.structure.procedures.steps import find_procedures
from manualqa.layout.structure.procedures.warnings import attach_warnings
from manualqa.layout.structure.roles import extend_notes, opening_role
from manualqa.layout.structure.row_cells import viewed_cells, viewed_icons
from manualqa.layout.structure.table_rows import Heads, table_entries
from manualqa.layout.structure.units import assign_units
from manualqa.schemas.regions import Label, Region, Role
from manualqa.text.detection import text_languages
from manualqa.text.languages import cue_in_any_language

_CONTINUED = re.compile(cue_in_any_language("layout.continued"), re.IGNORECASE)


@collector_paused()
def assemble(drafts: Sequence[PageDraft], outline: Sequence[Bookmark]) -> list[Region]:
    """The manual's regions in reading order. The drafts may come in any order."""
    pages = sorted(drafts, key=lambda draft: draft.number)
    body = body_style(pages)
    entries = _entries(without_furniture(pages, body))
    if not entries:
        return []
    resolve_hyphens(entries)
    entries = [entry for entry in entries if entry.text or entry.is_figure]
    mark_contents(entries, pages[-1].number)
    assign_headings(entries, outline, body)
    attach_footnotes(entries, pages, body.size)
    extend_notes(entries)
    assign_units(entries)
    find_procedures(entries)
    link_figures(entries)
    # Legends are known only now, and are numbered lists too.
    demote_numbered_lists(entries)
    attach_warnings(entries)
    return _regions(entries, pages)


def _entries(pages: list[PageDraft]) -> list[Entry]:
    entries: list[Entry] = []
    open_table: Heads | None = None
    last_row: Entry | None = None
    for page in pages:
        for block in page.blocks:
            unit = len(entries)
            if isinstance(block, Figure):
                entries.append(
                    Entry(page.number, block.box, "; ".join(block.callouts), Role.FIGURE, block, unit=unit)
                )
            elif isinstance(block, Paragraph):
                if any(map(str.isalnum, without_icons(block.text))):
                    entries.append(
                        Entry(page.number, block.box, block.text, opening_role(block), block, unit=unit)
                    )
                    open_table = open_table if _CONTINUED.search(block.text) else None
            else:
                # A table goes on only after a break: on the next page, or higher up in the next column.
                broken = last_row and (
                    page.number == last_row.page + 1
                    or (page.number == last_row.page and block.box[1] < last_row.box[1])
                )
                rows, open_table, continues = table_entries(
                    block, page.number, open_table if broken else None
                )
                for row in rows:
                    row.unit = last_row.unit if continues and last_row else unit
                entries += rows
                last_row = rows[-1]
    return entries


def _regions(entries: list[Entry], pages: list[PageDraft]) -> list[Region]:
    frames = {page.number: page.frame for page in pages}
    languages = text_languages(
        ["" if entry.is_figure else entry.text for entry in entries], [entry.section for entry in entries]
    )
    linked_roles: dict[int, set[Role]] = defaultdict(set)
    for entry in entries:
        for figure in entry.figures:
            linked_roles[figure].add(entry.role)
    units: dict[int, int] = {}
    return [
        Region(
            page=entry.page,
            label=_label(entry, linked_roles[number]),
            role=entry.role,
            bbox=frames[entry.page].to_view(entry.box),
            text=entry.text,
            headings=entry.headings,
            section=entry.section,
            unit=units.setdefault(entry.unit, len(units)),
            figures=tuple(sorted(set(entry.figures))),
            language=languages[number],
            icons=viewed_icons(entry, frames),
            cells=viewed_cells(entry, frames),
        )
        for number, entry in enumerate(entries)
    ]


def _label(entry: Entry, linked_roles: set[Role]) -> Label:
    if isinstance(entry.source, Figure):
        return figure_label(entry.source, linked_roles)
    if entry.role is Role.HEADING:
        return Label.TITLE
    return Label.TABLE if entry.role in (Role.ROW, Role.HEADER_ROW) else Label.TEXT
