"""Whether a word is raised or lowered beside another."""

import re

from manualqa.layout.drafts import UNKNOWN_FONT
from manualqa.layout.geometry import gap_x
from manualqa.layout.source.lines import Word

MAX_CHARACTERS = 8
SIZE_RATIOS = (0.4, 1.02)
SMALLER_RATIO = 0.9
# In ems of the text beside it. Small type that is only centred on the line rises less than this.
RISE_EMS = (0.19, 0.75)
DROP_EMS = (0.08, 0.45)
MAX_GAP_EMS = 0.45
TOUCHING_EMS = 0.14

_NUMBERS = r"\d+(?:[.,/⁄–-] ?\d+|[)\]],? ?[(\[]?\d+)*"
_SCRIPT = re.compile(rf"[-−–+*†‡(\[/⁄]*(?:{_NUMBERS}|[a-zè]{{1,3}}|TM|[®™])?[*)\]/⁄+−,.-]*")


def shift_beside(word: Word, base: Word) -> int:
    """1 if the word is raised beside the base, -1 if it is lowered, or else 0."""
    size = base.style.size
    ratio, rise = word.style.size / size, (base.baseline - word.baseline) / size
    if not SIZE_RATIOS[0] <= ratio <= SIZE_RATIOS[1] or word.style.font == UNKNOWN_FONT:
        return 0
    is_suffix = len(word.text) > 1 and word.text[:2].isalpha() and word.text.islower()
    if is_suffix and not (base.text[-1].isdigit() and gap_x(word.box, base.box) < TOUCHING_EMS * size):
        return 0  # such letters are raised only in an ordinal number
    gap = gap_x(word.box, base.box) / size
    # Type of the same size must touch its base. With a space, it is only a word that is a little out of line.
    if not -MAX_GAP_EMS < gap < (MAX_GAP_EMS if ratio < SMALLER_RATIO else TOUCHING_EMS):
        return 0
    if ratio >= SMALLER_RATIO and not (base.text[-1].isalnum() or base.text[-1] in ")]"):
        return 0  # a root sign or a large bracket has a baseline of its own
    if RISE_EMS[0] <= rise <= RISE_EMS[1]:
        return 1
    return -1 if DROP_EMS[0] <= -rise <= DROP_EMS[1] and word.box[0] > base.box[0] else 0


def may_be_script(text: str) -> bool:
    return len(text) <= MAX_CHARACTERS and bool(_SCRIPT.fullmatch(text))
