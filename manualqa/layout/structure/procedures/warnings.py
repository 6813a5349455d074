"""Gives each warning the unit of the text that it warns of."""

from itertools import groupby

from manualqa.layout.structure.entries import Entry
from manualqa.layout.structure.procedures.pieces import Piece, sections_of, unite
from manualqa.layout.structure.procedures.wording import LOOKS_AHEAD, shared_terms
from manualqa.schemas.regions import Role
from manualqa.text.scripts import count_words

# More than this in a row is a list of safety rules, which is a topic of its own.
MAX_WARNING_WORDS = 150
# Paragraphs that may stand between a section's opening warning and its procedure.
MAX_INTRODUCTIONS = 2


def attach_warnings(entries: list[Entry]) -> None:
    for _, pieces in sections_of(entries):
        if not any(map(_is_warning, pieces)):
            continue
        runs = [list(run) for _, run in groupby(pieces, lambda piece: piece.is_alert)]
        for at, run in enumerate(runs):
            if run[0].is_alert:
                before = runs[at - 1][-1] if at else None
                _attach(run, before, runs[at + 1] if at + 1 < len(runs) else [])


def _is_warning(piece: Piece) -> bool:
    return piece.entries[0].role is Role.WARNING


def _attach(alerts: list[Piece], before: Piece | None, after: list[Piece]) -> None:
    """Notes between a warning and its text come along, so that a unit has no gaps."""
    places = [at for at, piece in enumerate(alerts) if _is_warning(piece)]
    text = " ".join(alerts[at].text for at in places)
    if not places or count_words(text) > MAX_WARNING_WORDS:
        return
    following = after[:1] if before else _opening(after)
    if following and _looks_ahead(text, before, following[-1]):
        unite([*alerts[places[0] :], *following])
    elif before and before.entries[-1].role is not Role.LEGEND:
        unite([before, *alerts[: places[-1] + 1]])


def _opening(pieces: list[Piece]) -> list[Piece]:
    """What a warning at the top of a section is about: its first procedure, or else its first text."""
    for at, piece in enumerate(pieces[: MAX_INTRODUCTIONS + 1]):
        if piece.has_steps:
            return pieces[: at + 1]
        if not piece.is_prose:
            break
    return pieces[:1]


def _looks_ahead(warning: str, before: Piece | None, after: Piece) -> bool:
    ahead = shared_terms(warning, after.text)
    if before is None:
        return after.has_steps or after.wording.is_action or ahead > 0
    if before.has_steps != after.has_steps:
        return after.has_steps
    behind = shared_terms(warning, before.text)
    return ahead > behind or (ahead == behind and bool(LOOKS_AHEAD.search(warning)))
