"""Whether a text gives the kind of amount that a question asks for: a weight, a time, a pressure."""

import re

from manualqa.text.languages import ENGLISH

_PATTERNS = [
    (
        re.compile(rf"\b(?:{asked_by})\b", re.IGNORECASE),
        # A table may give the unit in a header, far from its number.
        re.compile(rf"(?<![a-z'’])(?:{units})(?:(?![a-z])|(?<![a-z]))", re.IGNORECASE),
    )
    for asked_by, units in zip(
        ENGLISH.entries("reading.measure_asked"), ENGLISH.entries("reading.measure_units"), strict=True
    )
]


def lacks_asked_measure(question: str, text: str) -> bool:
    """False too if the question asks for none."""
    wanted = [units for asks, units in _PATTERNS if asks.search(question)]
    return bool(wanted) and not any(units.search(text) for units in wanted)
