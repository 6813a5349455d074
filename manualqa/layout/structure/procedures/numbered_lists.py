"""Numbered lists that are no procedure: safety rules, and names with their descriptions."""

from manualqa.layout.structure.entries import Entry
from manualqa.layout.structure.procedures.pieces import sections_of
from manualqa.layout.structure.procedures.wording import ANNOUNCES_LIST, Wording, wording_of
from manualqa.schemas.regions import Role

# A shorter list does no harm when it is quoted whole.
MIN_ENTRIES = 5
RULE_SHARE = 0.4
DEFINITION_SHARE = 0.7


def demote_numbered_lists(entries: list[Entry]) -> None:
    """Their entries become items, so that one can be quoted without the others."""
    for heading, pieces in sections_of(entries):
        for piece in pieces:
            steps = [entry for entry in piece.entries if entry.role is Role.STEP]
            if len(steps) >= MIN_ENTRIES and _is_plain_list(steps, heading):
                for step in steps:
                    step.role = Role.ITEM


def _is_plain_list(steps: list[Entry], heading: str) -> bool:
    wordings = [wording_of(step.text) for step in steps]
    rules = wordings.count(Wording.RULE)
    mostly_actions = 2 * sum(wording.is_action for wording in wordings) > len(steps)
    if rules >= RULE_SHARE * len(steps) or (rules and ANNOUNCES_LIST.search(heading) and not mostly_actions):
        return True
    # "Drain: open the tap" may be a step with a title, but "Drain tap: lets the water out" is not.
    titled = (step.text.partition(": ")[2] for step in steps)
    actions = sum(wording_of(text).is_action for text in titled)
    return wordings.count(Wording.DEFINITION) >= DEFINITION_SHARE * len(steps) and 2 * actions < len(steps)
