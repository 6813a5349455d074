"""Reports of danger, such as smoke or a swollen battery, and a manual's own words on each."""

import re

from manualqa.text.languages import ENGLISH

_DANGERS = [
    (re.compile(rf"\b(?:{reported})", re.IGNORECASE), described)
    for reported, described in zip(
        ENGLISH.entries("reading.danger_reported"), ENGLISH.entries("reading.danger_described"), strict=True
    )
]
# "There is no smoke or smell of burning" reports nothing.
_DENIED = re.compile(rf"\b{ENGLISH.cue('reading.danger_denied')}\W*$", re.IGNORECASE)


def reported_danger(question: str) -> re.Pattern[str] | None:
    """What a manual's text on the reported danger matches, or None if the question reports none."""
    found = [
        described
        for reported, described in _DANGERS
        if any(not _DENIED.search(question[: match.start()]) for match in reported.finditer(question))
    ]
    return re.compile(rf"\b(?:{'|'.join(found)})", re.IGNORECASE) if found else None
