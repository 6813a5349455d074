"""A section's text as a list of units, which are merged into larger ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from manualqa.layout.structure.entries import ALERT_ROLES, RUNNING_ROLES, Entry
from manualqa.layout.structure.procedures.wording import Wording, wording_of
from manualqa.schemas.regions import Role


@dataclass
class Piece:
    """The entries of one unit."""

    entries: list[Entry]

    @property
    def text(self) -> str:
        return " ".join(entry.text for entry in self.entries)

    @property
    def is_alert(self) -> bool:
        return self.entries[0].role in ALERT_ROLES

    @property
    def is_prose(self) -> bool:
        return all(entry.role is Role.PARAGRAPH for entry in self.entries)

    @property
    def has_steps(self) -> bool:
        return not self.is_alert and any(entry.role is Role.STEP for entry in self.entries)

    @cached_property
    def wording(self) -> Wording:
        return wording_of(self.entries[0].text)


def sections_of(entries: list[Entry]) -> Iterator[tuple[str, list[Piece]]]:
    """Each section's heading and its running text, without figures, captions and tables."""
    for _, group in groupby(entries, lambda entry: entry.section):
        section = list(group)
        texts = (entry for entry in section if entry.role in RUNNING_ROLES and entry.paragraph)
        pieces = [Piece(list(unit)) for _, unit in groupby(texts, lambda entry: entry.unit)]
        yield section[0].text if section[0].role is Role.HEADING else "", pieces


def unite(pieces: list[Piece]) -> Piece:
    entries = [entry for piece in pieces for entry in piece.entries]
    for entry in entries:
        entry.unit = entries[0].unit
    return Piece(entries)


def last_before_alerts(pieces: list[Piece]) -> int | None:
    return next((at for at in reversed(range(len(pieces))) if not pieces[at].is_alert), None)
