"""Puts each footnote into the row, sentence or heading that cites it, so that no quotation lacks it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from manualqa.layout.drafts import BREAK_HYPHEN, PageDraft, Paragraph, Table
from manualqa.layout.markers import FOOTNOTE_MARK, FOOTNOTE_OPENING, RAISED_DIGITS
from manualqa.layout.sentences import has_letters, without_icons
from manualqa.layout.structure.entries import Entry
from manualqa.schemas.regions import Box, Role

MAX_NOTE_CHARACTERS = 400
SMALLER_RATIO = 0.93
# A table's notes may stand at its end, this many pages on.
MAX_PAGES_TO_NOTE = 3

_MARK = rf"(?:[*†‡]{{1,3}}[0-9](?![0-9])|\[[{RAISED_DIGITS}]{{1,2}}\]|{FOOTNOTE_MARK})"
_MARKS = rf"{_MARK}(?:, ?{_MARK}|(?<=⁾){_MARK})*(?![^\W_{RAISED_DIGITS}]|\.\w|\*)"
# After a space, a star is a mark only at the end of a sentence or cell: "press * twice" has none.
_CITATION = re.compile(rf"(?<=[^\s|⁻⁺*\"'“‘„«(\[])(?:{_MARKS}| (?!\*){_MARKS}| {_MARKS}(?=$|\.|:| \|))")
_ONE_MARK = re.compile(_MARK)
_NEXT_NOTE = re.compile(rf"(?<=[.。;]) (?={_MARK} ?[^\W\d_])")
_PLAIN_OPENING = re.compile(r"[(\[]?(\d{1,2}|[a-z])(?:[.)\]:] ?| )(?=\D)")
_POWER = re.compile(r"(?:(?<![^\W\d_])(?:[kcdmµμ]?m|in|ft|yd|/s|[ксдм]?м)[²³]|[×x·*] ?10\S+)$")
_CLAUSE_END = re.compile(r"(?<=[.!?。！？])(?= [^a-z\d]|$)|(?= \| )|$")


class _Note(NamedTuple):
    key: str  # its mark, in plain characters
    text: str
    paragraph: Paragraph
    # With a plain number it might be a step, so its place or its type must show that it is a note.
    is_plain: bool


def attach_footnotes(entries: list[Entry], pages: Sequence[PageDraft], body_size: float) -> None:
    """The pages still have their furniture, which includes a footnote that is repeated on each of them."""
    citing = [entry for entry in entries if _may_cite(entry)]
    by_number = {page.number: page for page in pages}
    notes: dict[int, list[_Note]] = {}
    last_pages = {entry.unit: entry.page for entry in entries if entry.is_row}
    cited: dict[int, set[Box]] = defaultdict(set)
    for entry in citing:
        last = min(last_pages.get(entry.unit, 0), entry.page + MAX_PAGES_TO_NOTE)
        found: dict[str, tuple[int, _Note]] = {}
        for number in range(entry.page, max(entry.page, last) + 1):
            if number in by_number:
                if number not in notes:
                    notes[number] = list(_notes(by_number[number]))
                for note in _notes_for(entry, notes[number], by_number[number], body_size):
                    found.setdefault(note.key, (number, note))
        used = _insert_notes(entry, {key: note for key, (_, note) in found.items()})
        for number, note in map(found.__getitem__, used):
            cited[number].add(note.paragraph.box)
    for entry in entries:
        if entry.role is Role.STEP and entry.box in cited.get(entry.page, ()):
            entry.role = Role.PARAGRAPH


def _insert_notes(entry: Entry, notes: dict[str, _Note]) -> set[str]:
    """Returns the keys of the notes that it cites."""
    _, used = _with_notes(entry.text, notes)
    entry.edit(lambda text: _with_notes(text, notes)[0])
    return used


def _may_cite(entry: Entry) -> bool:
    if entry.role in (Role.FIGURE, Role.CONTENTS, Role.HEADER_ROW):
        return False
    return ("*" in entry.text or not entry.text.isascii()) and bool(_CITATION.search(entry.text))


def _key(mark: str) -> str:
    return unicodedata.normalize("NFKC", mark).strip("()[] ")


def _notes(page: PageDraft) -> Iterator[_Note]:
    for block in page.blocks:
        if not isinstance(block, Paragraph):
            continue
        # Its icons would have no boxes in the text that cites it.
        text = without_icons(block.text).replace(BREAK_HYPHEN, "")
        if FOOTNOTE_OPENING.match(text):
            for part in _NEXT_NOTE.split(text):
                if (
                    (mark := _ONE_MARK.match(part))
                    and has_letters(rest := part[mark.end() :].lstrip(" :)"))
                    and rest[0] != "."
                ):
                    yield _Note(_key(mark[0]), rest, block, is_plain=False)
        elif (number := _PLAIN_OPENING.match(text)) and has_letters(text[number.end() :]):
            yield from _plain_notes(number[1], text[number.end() :], block)


def _plain_notes(key: str, text: str, paragraph: Paragraph) -> Iterator[_Note]:
    """Notes with bare numbers run together as one paragraph, in which each next number opens a sentence."""
    for _ in range(paragraph.lines - 1 if key.isdecimal() else 0):
        own, found, rest = text.partition(f" {int(key) + 1} ")
        if not found or not rest[:1].isupper() or not rest[1:2].islower():
            break
        yield _Note(key, own, paragraph, is_plain=True)
        key, text = found.strip(), rest
    yield _Note(key, text, paragraph, is_plain=True)


def _notes_for(entry: Entry, notes: list[_Note], page: PageDraft, body_size: float) -> list[_Note]:
    """The notes that the entry can mean, the likeliest first: those after it, and then those lower down."""
    order = {block.box: index for index, block in enumerate(page.blocks)}
    start = order.get(entry.source.box, -1) if entry.page == page.number else -1
    # Plain numbers count as notes in a row of such paragraphs right under the table.
    under_table: set[Box] = set()
    starts = {note.paragraph.box for note in notes}
    for block in page.blocks[start + 1 :] if entry.is_row else ():
        if block.box in starts:
            under_table.add(block.box)
        elif under_table or (isinstance(block, Paragraph) and len(block.text) > len("Footnotes:")):
            break
    size = entry.source.rows[-1].look.size if isinstance(entry.source, Table) else 0.0
    size = entry.paragraph.style.size if entry.paragraph else size
    if entry.role is Role.HEADING:  # steps are smaller than a heading too
        size = min(size, body_size)
    fitting = [
        note
        for note in notes
        if (order[note.paragraph.box] > start or note.paragraph.box[1] > entry.box[3])
        and len(note.text) <= MAX_NOTE_CHARACTERS
        and (
            not note.is_plain
            or note.paragraph.box in under_table
            or note.paragraph.style.size < SMALLER_RATIO * size
        )
    ]
    return sorted(fitting, key=lambda note: order[note.paragraph.box] < start)


def _with_notes(text: str, notes: dict[str, _Note]) -> tuple[str, set[str]]:
    """Each mark gives way to its note, in brackets at the end of its sentence or cell."""
    clauses: dict[int, list[tuple[re.Match[str], list[str]]]] = defaultdict(list)
    for match in _CITATION.finditer(text):
        keys = [_key(mark) for mark in _ONE_MARK.findall(match[0])]
        if all(key in notes for key in keys) and not _is_power(text[: match.end()]):
            after_stop = text[match.start() - 1] in ".!?。！？"
            end = None if after_stop else _CLAUSE_END.search(text, match.end())
            clauses[end.start() if end else match.end()].append((match, keys))
    edits: list[tuple[int, int, str]] = []
    for end_at, citations in clauses.items():
        for match, keys in citations:
            bracketed = "".join(f" [{notes[key].text}]" for key in keys)
            if len(citations) > 1:  # at the end, they would not show which is which
                edits.append((*match.span(), bracketed))
            else:
                edits += [(*match.span(), ""), (end_at, end_at, bracketed)]
    for start, stop, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[stop:]
    return text, {key for citations in clauses.values() for _, keys in citations for key in keys}


def _is_power(text: str) -> bool:
    """Whether the raised digits that end the text are an exponent, though a note has their number."""
    if _POWER.search(text):
        return True
    power_of_ten = re.search(rf"(?<![\d.,])10([{RAISED_DIGITS}]+)$", text)
    return bool(power_of_ten) and not text.rpartition("10")[0].endswith(": ")
