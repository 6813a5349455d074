"""What OCR makes of arrows, scroll bars and the edges of buttons."""

import re
from collections.abc import Iterable

from manualqa.text.scripts import UNSPACED_LETTERS

_UNSPACED_WORD = re.compile(f"[{UNSPACED_LETTERS}]{{2}}")
_LONE_CHARACTER = re.compile(f"[{UNSPACED_LETTERS}]")
_WORD = re.compile(r"[^\W\d_]{2}")
_CONTROL_EDGES = "<>[]{}|_ "


def without_lone_characters(texts: list[str]) -> list[str]:
    """Some Chinese character looks like any small picture. They count only if two ever stand together."""
    if any(map(_UNSPACED_WORD.search, texts)):
        return texts
    return [" ".join(word for word in text.split() if not _LONE_CHARACTER.fullmatch(word)) for text in texts]


def screen_labels(texts: Iterable[str]) -> tuple[str, ...]:
    """The words by which a screenshot can be found. A value without its row would only mislead."""
    return tuple(text.strip(_CONTROL_EDGES) for text in texts if _WORD.search(text))
