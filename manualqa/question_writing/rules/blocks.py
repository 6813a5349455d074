"""A section as blocks: runs of regions that an answer takes together or not at all."""

from collections.abc import Mapping

from manualqa.answering.units import is_procedure, units_of
from manualqa.schemas.regions import Region, Role
from manualqa.text.scripts import count_words

# A longer list, legend or note is taken apart.
WHOLE_UNIT_WORDS = 70


def cut_blocks(section: Mapping[int, Region]) -> list[list[int]]:
    blocks = []
    for unit in units_of(section):
        regions = [section[number] for number in unit]
        roles = {region.role for region in regions}
        is_short = sum(count_words(region.text) for region in regions) <= WHOLE_UNIT_WORDS
        # A column or page break may have cut a paragraph in two.
        is_one_text = roles == {Role.PARAGRAPH}
        if is_procedure(regions) or is_one_text or (is_short and Role.ROW not in roles):
            blocks.append(unit)
        else:
            blocks += [[number] for number in unit]
    return blocks
