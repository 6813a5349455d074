"""The lists, tables and sentences that explain a figure's call-outs by their numbers or letters."""

import re
import unicodedata
from itertools import takewhile
from statistics import median

from manualqa.layout.markers import Kind
from manualqa.layout.sentences import ends_sentence
from manualqa.layout.structure.entries import Entry
from manualqa.schemas.regions import Role
from manualqa.text.scripts import count_words

MAX_NAME_WORDS = 6
MAX_REGIONS_TO_LEGEND = 5
MIN_KEYS = 3
LEGEND_PAGES = 2

_KEY = re.compile(r"\(?(\d{1,2}|[A-Za-z])[.)]?")
_CITED_KEY = re.compile(r"[(\[](\d{1,2}|[A-Za-z])[)\]]")


def _key(text: str) -> str:
    match = _KEY.fullmatch(unicodedata.normalize("NFKC", text).strip(":;"))
    return match[1] if match else ""


def _keys(figure: Entry) -> set[str]:
    return {key for word in figure.text.split() if (key := _key(word))}


def citing_keys(figure: Entry, neighbours: list[Entry]) -> list[Entry]:
    """Text of the same section that cites the call-outs, as in "lift the lid (2) off the jug (3)"."""
    keys = _keys(figure)
    own = (entry for entry in neighbours if keys and entry.section == figure.section)
    return [entry for entry in own if keys.intersection(_CITED_KEY.findall(entry.text, 1))]


def _opening_key(entry: Entry) -> str:
    # A row's text starts with its column's name, and its key comes second.
    return next(filter(None, map(_key, entry.text.split(None, 2)[: 2 if entry.is_row else 1])), "")


def legend_of(entries: list[Entry], number: int, units: dict[int, list[Entry]]) -> list[Entry]:
    """The first list or table after a figure, if it has the call-outs as its keys or only names things."""
    figure = entries[number]
    keys = _keys(figure)
    for offset, entry in enumerate(entries[number + 1 : number + 1 + MAX_REGIONS_TO_LEGEND]):
        if entry.page > figure.page + LEGEND_PAGES or (entry.section != figure.section and not keys):
            break
        if entry.role in (Role.STEP, Role.LEGEND, Role.ROW):
            legend = _if_legend(units[entry.unit], keys, is_adjacent=offset <= entry.is_row)
            return (
                _up_to_next_figure(legend, entries, number + 1 + offset)
                if entry.role is Role.LEGEND
                else legend
            )
    return []


def _up_to_next_figure(legend: list[Entry], entries: list[Entry], start: int) -> list[Entry]:
    """Numbering often runs on through several views of a product, each followed by its own entries."""
    members = set(legend)
    return list(takewhile(members.__contains__, map(entries.__getitem__, range(start, len(entries)))))


def split_legends(entries: list[Entry]) -> None:
    """Each view's entries become a unit, numbered apart from all others by being negative."""
    for entry in entries:
        if entry.role is Role.LEGEND and entry.figures:
            entry.unit = -1 - max(entry.figures)


def _if_legend(unit: list[Entry], keys: set[str], is_adjacent: bool) -> list[Entry]:
    members = [member for member in unit if _opening_key(member)]
    if len(members) < 2:
        return []
    shared = keys.intersection(map(_opening_key, members))
    keyed = 2 * len(shared) >= max(MIN_KEYS, min(len(keys), len(members)))
    if members[0].is_row:
        is_legend = keyed or (is_adjacent and len(members) >= MIN_KEYS)
        return [row for row in unit if row.role is Role.ROW] if is_legend else []
    short = median(count_words(member.text) for member in members) <= MAX_NAME_WORDS
    only_names = short and 2 * sum(ends_sentence(member.text) for member in members) < len(members)
    marker = members[0].marker
    ringed = marker is not None and marker.kind is Kind.CIRCLED and len(members) > MIN_KEYS
    if (only_names or ringed) and (keyed or is_adjacent):
        for member in members:
            member.role = Role.LEGEND if member.role is Role.STEP else member.role
        return unit
    return members if keyed else []  # steps that the figure's panels are numbered after
