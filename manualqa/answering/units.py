"""What a region is never quoted without: its procedure and the warnings of that, or its lead-in."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

from manualqa.layout.sentences import ends_sentence, ends_with_colon
from manualqa.schemas.regions import Region, Role
from manualqa.text.cues import cue_languages
from manualqa.text.languages import Language
from manualqa.text.scripts import count_words

UNQUOTED = (Role.HEADING, Role.HEADER_ROW, Role.FIGURE, Role.CONTENTS)
# A warning above a procedure belongs to it, unless more regions than this stand between them.
MAX_REGIONS_AFTER_WARNING = 2
# A longer block of warnings is a list of separate rules.
MAX_SINGLE_WARNING_WORDS = 150


def companions(section: Mapping[int, Region]) -> dict[int, frozenset[int]]:
    """For each region of a section, the regions that are quoted whenever it is. It is one of them."""
    units = units_of(section)
    needed = {number: frozenset([number]) for number in section}
    for place, unit in enumerate(units):
        regions = [section[number] for number in unit]
        if is_procedure(regions):
            whole = frozenset([*_warnings_before(units[:place], section), *unit])
            whole |= frozenset(_warnings_after(units[place + 1 :], section))
            # A remark between two steps may answer by itself. A step, or the lead-in, may not.
            steps = [n for n in unit if section[n].role in (Role.STEP, Role.ITEM)]
            needed.update(dict.fromkeys([unit[0], *steps], whole))
        elif all(region.role in (Role.PARAGRAPH, Role.WARNING) for region in regions):
            needed.update(dict.fromkeys(unit, frozenset(unit)))
            needed.update(_separate_rules([n for n in unit if section[n].role == Role.WARNING], section))
        elif regions[0].role != Role.ROW and ends_with_colon(regions[0].text):
            needed.update({number: frozenset([unit[0], number]) for number in unit})
            needed[unit[0]] = frozenset(unit)
    for unit, following in pairwise(units):
        if len(unit) == 1 and is_lead_in(section[unit[0]]):
            needed[unit[0]] |= needed[following[0]].union(following)
    return needed


def units_of(section: Mapping[int, Region]) -> list[list[int]]:
    units: dict[int, list[int]] = {}
    for number, region in section.items():
        if region.text and region.role not in UNQUOTED:
            units.setdefault(region.unit, []).append(number)
    return list(units.values())


def is_procedure(unit: Sequence[Region]) -> bool:
    """Numbered steps, or bullets that are announced as steps. Safety rules and parts are numbered too."""
    if any(region.role == Role.STEP for region in unit):
        heading = "".join(unit[0].headings[-1:])
        languages = (*cue_languages(heading), *cue_languages(unit[0].text))
        return not any(_list_heading(language).fullmatch(heading) for language in languages)
    if not any(region.role == Role.ITEM for region in unit):
        return False
    lead_in = unit[0].text
    return any(_announcement(language).search(lead_in) for language in cue_languages(lead_in))


def is_lead_in(region: Region) -> bool:
    """It announces or asks what the next region says."""
    return region.role != Role.ROW and region.text.endswith((":", "?", "："))


def _separate_rules(warnings: Sequence[int], section: Mapping[int, Region]) -> dict[int, frozenset[int]]:
    """Each rule of a long block needs only the block's label, and the lead-in above it if there is one."""
    if sum(count_words(section[number].text) for number in warnings) <= MAX_SINGLE_WARNING_WORDS:
        return {}
    needed: dict[int, frozenset[int]] = {}
    label: list[int] = []
    rule: list[int] = []
    for number in warnings:
        text = section[number].text
        if ends_with_colon(text) or (number == warnings[0] and not ends_sentence(text)):
            label += [*rule, number]
            rule = []
        else:
            rule.append(number)
            needed.update(dict.fromkeys(rule, frozenset(label + rule)))
            # A column break may cut a rule in two.
            rule = [] if ends_sentence(text) else rule
    return needed


def _warns(region: Region) -> bool:
    if region.role in (Role.WARNING, Role.ROW):
        return region.role == Role.WARNING
    return any(_prohibition(language).search(region.text) for language in cue_languages(region.text))


@cache
def _prohibition(language: Language) -> re.Pattern[str]:
    cue = language.cue("reading.prohibition")
    return re.compile(rf"(?:^\W*(?:\[icon\] )*|[.!] |[。！]){cue}{language.edge}", re.IGNORECASE)


@cache
def _announcement(language: Language) -> re.Pattern[str]:
    return re.compile(language.cue("reading.announces_steps") + "[^.。]*[:：]$", re.IGNORECASE)


@cache
def _list_heading(language: Language) -> re.Pattern[str]:
    return re.compile(rf"[\d\W]*{language.cue('reading.list_heading')}\W*", re.IGNORECASE)


def _warnings_before(units: Sequence[Sequence[int]], section: Mapping[int, Region]) -> list[int]:
    return _nearest_warnings(units[::-1], section, MAX_REGIONS_AFTER_WARNING)


def _warnings_after(units: Sequence[Sequence[int]], section: Mapping[int, Region]) -> list[int]:
    return _nearest_warnings(units, section, 0)


def _nearest_warnings(
    units: Sequence[Sequence[int]], section: Mapping[int, Region], patience: int
) -> list[int]:
    """Goes through the units up to the next procedure, or until more than `patience` regions do not warn."""
    found = []
    for unit in units:
        if patience < 0 or any(section[number].role == Role.STEP for number in unit):
            break
        warnings = [number for number in unit if _warns(section[number])]
        found += warnings
        patience -= len(unit) - len(warnings)
    return found
