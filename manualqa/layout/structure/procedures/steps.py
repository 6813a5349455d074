"""Finds the procedures that have no numbers, and gives each procedure all that belongs to it."""

from manualqa.layout.sentences import ends_sentence, ends_with_colon
from manualqa.layout.structure.entries import Entry
from manualqa.layout.structure.procedures import wording
from manualqa.layout.structure.procedures.pieces import Piece, last_before_alerts, sections_of, unite
from manualqa.layout.structure.procedures.stages import join_stages
from manualqa.layout.structure.procedures.wording import Wording, wording_of
from manualqa.schemas.regions import Role
from manualqa.text.scripts import count_words

# Of the entries of a list: this many are actions in a procedure, or fewer if its lead-in announces one.
ACTION_SHARE = 0.6
ANNOUNCED_ACTION_SHARE = 0.3
MAX_RULE_SHARE = 0.25
MAX_UNANNOUNCED_STEPS = 15
MIN_STEP_WORDS = 2
MAX_PARAGRAPH_STEP_WORDS = 70
# With no lead-in and no word of order, fewer paragraphs are more often separate pieces of advice.
MIN_PLAIN_STEPS = 3
# Paragraphs that may stand between two steps, to say what happens. Notes are not counted.
MAX_REMARKS = 2
INDENT_POINTS = 3.0
MAX_INDENT_POINTS = 40.0


def find_procedures(entries: list[Entry]) -> None:
    for heading, pieces in sections_of(entries):
        pieces = _with_lead_ins(pieces)
        pieces = _bullets_as_steps(pieces, heading)
        pieces = _paragraphs_as_steps(pieces, heading)
        join_stages(pieces, heading)


def _with_lead_ins(pieces: list[Piece]) -> list[Piece]:
    """A lead-in may end with a full stop, and notes may stand between it and its list."""
    done: list[Piece] = []
    for piece in pieces:
        at = last_before_alerts(done)
        if piece.entries[0].role in (Role.STEP, Role.ITEM) and at is not None and _leads_in(done[at]):
            done[at:] = [unite([*done[at:], piece])]
        else:
            done.append(piece)
    return done


def _leads_in(piece: Piece) -> bool:
    return piece.is_prose and (ends_with_colon(piece.text) or _announces_procedure(piece.text))


def _announces_procedure(text: str) -> bool:
    last_sentence = text.rpartition(". ")[2]
    return bool(wording.ANNOUNCES_PROCEDURE.search(last_sentence)) and not _announces_list(last_sentence)


def _announces_list(text: str) -> bool:
    return bool(wording.ANNOUNCES_LIST.search(text.rpartition(". ")[2]))


def _bullets(piece: Piece) -> list[Entry]:
    """The outermost bullets of a list that has no numbered steps."""
    items = [entry for entry in piece.entries if entry.role is Role.ITEM]
    if piece.is_alert or piece.has_steps or not items:
        return []
    outer = items[:1]
    for item in items[1:]:
        indent = item.box[0] - outer[-1].box[0]
        is_nested = item.page == outer[-1].page and INDENT_POINTS < indent < MAX_INDENT_POINTS
        if item.marker == outer[0].marker and not is_nested:
            outer.append(item)
    return outer


def _bullets_as_steps(pieces: list[Piece], heading: str) -> list[Piece]:
    done: list[Piece] = []
    start = 0
    while start < len(pieces):
        steps, end = _bullets(pieces[start]), start + 1
        while steps and (resumed := _resumed_at(pieces, end, steps)) is not None:
            steps, end = steps + _bullets(pieces[resumed]), resumed + 1
        lead_in = pieces[start].entries[0]
        if steps and _are_steps(steps, "" if lead_in is steps[0] else lead_in.text, heading):
            for step in steps:
                step.role = Role.STEP
            done.append(unite(pieces[start:end]))
        else:
            done.append(pieces[start])
            end = start + 1
        start = end
    return done


def _resumed_at(pieces: list[Piece], start: int, steps: list[Entry]) -> int | None:
    """Where the same bullets go on, after notes or a remark on what happens."""
    remarks = 0
    for at in range(start, len(pieces)):
        piece = pieces[at]
        if bullets := _bullets(piece):
            same_list = bullets[0] is piece.entries[0] and bullets[0].marker == steps[0].marker
            return at if same_list and _share_of_actions(bullets) >= ANNOUNCED_ACTION_SHARE else None
        if not piece.is_alert:
            remarks += 1
            if remarks > MAX_REMARKS or not _is_remark(piece):
                return None
    return None


def _is_remark(piece: Piece) -> bool:
    """A line with no full stop may be a title that was not recognised."""
    is_sentence = piece.is_prose and ends_sentence(piece.text)
    return (
        is_sentence
        and piece.wording is not Wording.OWN_AIM
        and count_words(piece.text) <= MAX_PARAGRAPH_STEP_WORDS
    )


def _share_of_actions(entries: list[Entry]) -> float:
    long_enough = (entry for entry in entries if count_words(entry.text) > MIN_STEP_WORDS)
    return sum(wording_of(entry.text).is_action for entry in long_enough) / len(entries)


def _are_steps(entries: list[Entry], lead_in: str, heading: str) -> bool:
    if len(entries) < 2 or _announces_list(lead_in):
        return False
    wordings = [wording_of(entry.text) for entry in entries]
    if wordings.count(Wording.RULE) > max(MAX_RULE_SHARE * len(entries), len(entries) > 2):
        return False
    if _announces_procedure(lead_in) or wordings.count(Wording.ORDERED) > 1:
        return _share_of_actions(entries) >= ANNOUNCED_ACTION_SHARE
    # A heading that is a sentence names a fault, and its entries are remedies to choose from.
    if _announces_list(heading) or heading.endswith(".") or len(entries) > MAX_UNANNOUNCED_STEPS:
        return False
    return _share_of_actions(entries) >= ACTION_SHARE


def _paragraphs_as_steps(pieces: list[Piece], heading: str) -> list[Piece]:
    pieces = [part for piece in pieces for part in _apart_from_lead_in(piece)]
    if sum(piece.is_prose for piece in pieces) < 2:
        return pieces
    done: list[Piece] = []
    start = 0
    while start < len(pieces):
        run = _run_of_actions(pieces[start:])
        at = last_before_alerts(done)
        lead = done[at:] if run and at is not None and _leads_in(done[at]) else []
        if run and _are_paragraph_steps(run, lead[0].text if lead else "", heading):
            for piece in filter(_is_action, run):
                piece.entries[0].role = Role.STEP
            done[len(done) - len(lead) :] = [unite(lead + run)]
            start += len(run)
        else:
            done.append(pieces[start])
            start += 1
    return done


def _apart_from_lead_in(piece: Piece) -> list[Piece]:
    """A paragraph shares the unit of a lead-in before it, which would hide that it is an action."""
    first, *rest = piece.entries
    if piece.is_prose and rest and ends_with_colon(first.text) and wording_of(rest[0].text).is_action:
        return [Piece([first]), Piece(rest)]
    return [piece]


def _is_action(piece: Piece) -> bool:
    last = piece.entries[-1].text
    if not piece.is_prose or not (ends_sentence(last) or last.endswith((";", ","))):
        return False
    if not piece.wording.is_action or _leads_in(piece):
        return False
    return MIN_STEP_WORDS <= count_words(piece.text) <= MAX_PARAGRAPH_STEP_WORDS


def _run_of_actions(pieces: list[Piece]) -> list[Piece]:
    """From the first piece, if that is an action, to the last action that follows closely."""
    end = remarks = 0
    for at, piece in enumerate(pieces):
        if _is_action(piece):
            end, remarks = at + 1, 0
        elif not end:
            break
        elif not piece.is_alert:
            remarks += 1
            if remarks > MAX_REMARKS or not _is_remark(piece):
                break
    return pieces[:end]


def _are_paragraph_steps(run: list[Piece], lead_in: str, heading: str) -> bool:
    paragraphs = [piece for piece in run if not piece.is_alert]
    actions = [piece.wording for piece in paragraphs if _is_action(piece)]
    if len(actions) < MIN_PLAIN_STEPS and not lead_in and Wording.ORDERED not in actions:
        return False
    return _are_steps([piece.entries[0] for piece in paragraphs], lead_in, heading)
