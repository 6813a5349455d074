"""Procedures that go on after their last step, as descaling does with its rinse."""

from manualqa.layout.structure.procedures import wording
from manualqa.layout.structure.procedures.pieces import Piece, last_before_alerts, unite
from manualqa.layout.structure.procedures.wording import Wording
from manualqa.schemas.regions import Role
from manualqa.text.scripts import count_words

MAX_LINK_WORDS = 70
# A longer list that has no steps is a topic of its own.
MAX_LIST_ENTRIES = 3


def join_stages(pieces: list[Piece], heading: str) -> None:
    """Text that carries on after the last step is part of the procedure, and so are the steps under it."""
    done: list[Piece] = []
    is_open = False  # the last piece ends in such text, which may introduce more steps
    for piece in pieces:
        at = last_before_alerts(done)
        follows_steps = at is not None and done[at].has_steps and not piece.is_alert
        resumes = is_open and piece.has_steps and _opens_next_stage(piece)
        if at is not None and follows_steps and (resumes or _carries_on(piece, heading)):
            is_open = piece.is_prose and bool(wording.OBLIGATION.search(piece.text))
            done[at:] = [unite([*done[at:], piece])]
        else:
            is_open = is_open and piece.is_alert
            done.append(piece)


def _opens_next_stage(procedure: Piece) -> bool:
    return procedure.entries[0].role is Role.STEP or procedure.wording is not Wording.OWN_AIM


def _carries_on(piece: Piece, heading: str) -> bool:
    opener = piece.entries[0]
    if opener.marker or count_words(opener.text) > MAX_LINK_WORDS:
        return False
    if not (piece.is_prose or piece.has_steps or len(piece.entries) <= MAX_LIST_ENTRIES):
        return False
    sentence = opener.text.partition(". ")[0]
    if wording.INTERVAL.search(opener.text) or piece.wording is Wording.CONDITIONAL:
        return False
    if piece.wording is Wording.ORDERED or wording.JOB_GOES_ON.search(sentence):
        return True
    # A duty belongs to this job only if it names the job, as the rinse after descaling does.
    is_duty = piece.wording is not Wording.OWN_AIM and wording.OBLIGATION.search(sentence)
    return bool(is_duty) and wording.shared_terms(sentence, heading) > 0
