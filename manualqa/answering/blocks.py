"""A section as blocks: runs of regions that are quoted together or not at all."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from manualqa.layout.sentences import ends_with_colon
from manualqa.schemas.regions import Region, Role
from manualqa.text.languages import ENGLISH
from manualqa.text.scripts import count_words

# A longer list, legend or note is taken apart, and a longer procedure loses the remarks between its steps.
WHOLE_UNIT_WORDS = 70
WHOLE_PROCEDURE_WORDS = 140

UNQUOTED = (Role.HEADING, Role.HEADER_ROW, Role.FIGURE, Role.CONTENTS)
_UNSCORED = -1.0
_PROHIBITION = re.compile(rf"(?:\[icon\] |• )*{ENGLISH.cue('reading.prohibition')}\b")
_ANNOUNCES_STEPS = re.compile(ENGLISH.cue("reading.announces_steps") + "[^.]*:$", re.IGNORECASE)


@dataclass(frozen=True)
class Block:
    regions: dict[int, Region]
    score: float

    @cached_property
    def words(self) -> int:
        return sum(count_words(region.text) for region in self.regions.values())

    @property
    def unit(self) -> int:
        return next(iter(self.regions.values())).unit

    @property
    def is_lead_in(self) -> bool:
        """It announces or asks what the next block says."""
        return next(reversed(self.regions.values())).text.endswith((":", "?", "："))

    @property
    def is_warning(self) -> bool:
        """By its label, or by its wording where only an icon marks it."""
        return self.has(Role.WARNING) or bool(_PROHIBITION.match(next(iter(self.regions.values())).text))

    def has(self, role: Role) -> bool:
        return any(region.role == role for region in self.regions.values())


def cut_blocks(section: Mapping[int, Region], scores: Mapping[int, float], wants_steps: bool) -> list[Block]:
    def block(numbers: Sequence[int]) -> Block:
        return Block({n: section[n] for n in numbers}, max(scores.get(n, _UNSCORED) for n in numbers))

    blocks = []
    quotable = (number for number, region in section.items() if region.text and region.role not in UNQUOTED)
    for _, unit in groupby(quotable, key=lambda number: section[number].unit):
        whole = block(list(unit))
        if (whole.has(Role.STEP) and whole.words <= WHOLE_PROCEDURE_WORDS) or _is_bulleted_procedure(whole):
            blocks.append(whole)
        elif whole.has(Role.STEP) and wants_steps:
            blocks.append(Block(_without_remarks(whole.regions), whole.score))
        elif whole.has(Role.ROW) or (whole.words > WHOLE_UNIT_WORDS and not _is_one_text(whole)):
            blocks += [block([number]) for number in whole.regions]
        else:
            blocks.append(whole)
    return blocks


def _is_bulleted_procedure(block: Block) -> bool:
    """Bullets are steps when their lead-in says so, and then none may be left out."""
    opener = next(iter(block.regions.values()))
    return block.has(Role.ITEM) and not block.has(Role.STEP) and bool(_ANNOUNCES_STEPS.search(opener.text))


def _is_one_text(block: Block) -> bool:
    """A paragraph that a column or page break has cut."""
    return all(region.role == Role.PARAGRAPH for region in block.regions.values())


def _without_remarks(procedure: Mapping[int, Region]) -> dict[int, Region]:
    """The steps, their warnings, and whatever a step leads into with a colon."""
    kept: dict[int, Region] = {}
    announced = False
    for number, region in procedure.items():
        if region.role == Role.STEP:
            announced = ends_with_colon(region.text)
        if (
            announced
            or region.role in (Role.STEP, Role.WARNING)
            or (not kept and ends_with_colon(region.text))
        ):
            kept[number] = region
    return kept
