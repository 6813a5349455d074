"""Whether a text gives the kind of amount that a question asks for: a weight, a time, a pressure."""

import re
from typing import NamedTuple


class Measure(NamedTuple):
    asked_by: str
    units: str


_LENGTHS = r"[mck]?m|met(?:er|re)s?|inch(?:es)?|in(?! [a-z])|ft|feet|miles?|[\"”″]"
_TIMES = r"m?s|sec(?:ond)?s?|min(?:ute)?s?|h|hrs?|hours?|days?|weeks?|months?|years?|\d:\d\d"
_VOLUMES = r"[mc]?l|lit(?:er|re)s?|gal(?:lons?)?|oz|cups?"
_MEASURES = (
    Measure(
        r"weighs?|how heavy|what(?: is|'s)? (?:the |its )?(?:\w+ )?weight",
        r"k?g|(?:kilo)?grams?|lbs?|pounds?|oz",
    ),
    Measure(r"how (?:long|far)", f"{_TIMES}|{_LENGTHS}"),
    Measure(r"how many (?:second|minute|hour|day|week|month|year)s", _TIMES),
    Measure(r"how (?:high|tall|wide|deep|thick)|dimensions|how much (?:space|room|clearance)", _LENGTHS),
    Measure(r"how (?:hot|cold|warm)|(?:what|which) (?:\w+ )?temperatures?", r"[°º˚℃℉]|degrees?"),
    Measure(r"(?:what|which) (?:\w+ )?pressures?", r"[km]?pa|bars?|psi"),
    Measure(r"torque", r"n[-·. ]?m|(?:lbf?|kgf?)[-·. ]?(?:ft|in|c?m)|ft[-·. ]?lbs?"),
    Measure(r"how fast|(?:top|max(?:imum)?) speed", r"km/?h|kmph|mph|m/s|rpm|[kmg]b?ps|[kmg]b/s|[kmg]?hz"),
    Measure(r"how (?:loud|noisy|quiet)|decibels", r"dba?|decibels?"),
    Measure(r"watts|wattage|how much (?:power|electricity|energy)", r"[km]?wh?|watts?|va"),
    Measure(r"volts|(?:what|which) voltage", r"k?v|v[ad]c|volts?"),
    Measure(r"mah|how many amps", r"m?ah?|amps?|amperes?"),
    Measure(r"how many (?:lit(?:er|re)|gallon)s|how much (?:water|fuel|oil|petrol|gas|coolant)", _VOLUMES),
    Measure(r"how much (?:storage|memory|ram)|how many (?:giga|tera)bytes", r"[kmgt]i?b|(?:giga|tera)bytes?"),
)
_PATTERNS = [
    (
        re.compile(rf"\b(?:{measure.asked_by})\b", re.IGNORECASE),
        # A table may give the unit in a header, far from its number.
        re.compile(rf"(?<![a-z'’])(?:{measure.units})(?:(?![a-z])|(?<![a-z]))", re.IGNORECASE),
    )
    for measure in _MEASURES
]


def lacks_asked_measure(question: str, text: str) -> bool:
    """False too if the question asks for none."""
    wanted = [units for asks, units in _PATTERNS if asks.search(question)]
    return bool(wanted) and not any(units.search(text) for units in wanted)
