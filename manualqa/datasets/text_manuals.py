"""Manuals written as plain text, each followed by labelled questions. `docs/training.md` gives the format."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.regions import Label, Region, Role

_ROLES = {
    "p": Role.PARAGRAPH,
    "s": Role.STEP,
    "i": Role.ITEM,
    "n": Role.NOTE,
    "w": Role.WARNING,
    "r": Role.ROW,
    "f": Role.FIGURE,
    "c": Role.CAPTION,
    "l": Role.LEGEND,
}
_LABELS = {Role.HEADING: Label.TITLE, Role.ROW: Label.TABLE, Role.FIGURE: Label.ILLUSTRATION}
_LISTED = (Role.STEP, Role.ITEM, Role.ROW, Role.LEGEND)
_REGION = re.compile(rf"(\d+) ([{''.join(_ROLES)}])(?: (.*))?")
_QUESTION = re.compile(r"\? ([^|]+)\| *(none)?((?: *\b\d{1,4}(?:-\d{1,4})?\b)*)")
_HEADING = re.compile(r"(#+) (.+)")


class TextQuestion(NamedTuple):
    text: str
    # Empty if the manual has no answer.
    regions: tuple[int, ...]
    # Regions that look like an answer and are none.
    near_miss: tuple[int, ...]


@dataclass
class TextManual:
    """Each section counts as a page."""

    regions: dict[int, Region] = field(default_factory=dict)
    questions: list[TextQuestion] = field(default_factory=list)
    # From the numbers in the text, which leave out headings, to those of `regions`.
    _numbers: dict[int, int] = field(default_factory=dict)

    def add_line(self, line: str) -> None:
        """Raises ValueError for a line of no known form, and KeyError for a label of an unknown region."""
        if heading := _HEADING.fullmatch(line):
            outer = self._last.headings[: len(heading[1]) - 1]
            self._add(Role.HEADING, heading[2], (*outer, heading[2]), self._last.section + 1)
        elif region := _REGION.fullmatch(line):
            self._numbers[int(region[1])] = len(self.regions)
            self._add(_ROLES[region[2]], region[3] or "", self._last.headings, self._last.section)
        else:
            self.questions.append(parse_question(line, self._numbers))

    @property
    def _last(self) -> Region:
        start = Region(1, Label.TITLE, Role.HEADING, (0, 0, 1, 1), "", (), 0, 0)
        return self.regions.get(len(self.regions) - 1, start)

    def _add(self, role: Role, text: str, headings: tuple[str, ...], section: int) -> None:
        last, number = self._last, len(self.regions)
        goes_on = last.role == role and not text.startswith("1.")
        is_announced = last.role == Role.PARAGRAPH and last.text.endswith(":")
        unit = last.unit if role in _LISTED and (goes_on or is_announced) else number
        figures = [n for n, r in self.regions.items() if r.role == Role.FIGURE and r.section == section]
        explained = tuple(figures[-1:]) if role in (Role.LEGEND, Role.CAPTION) else ()
        label = _LABELS.get(role, Label.TEXT)
        self.regions[number] = Region(
            section + 1, label, role, (0, 0, 1, 1), text, headings, section, unit, explained
        )


def parse_question(line: str, numbers: Mapping[int, int]) -> TextQuestion:
    match = _QUESTION.fullmatch(line)
    if not match or not (match[2] or match[3]):
        raise ValueError(line)
    spans = [span.split("-") for span in match[3].split()]
    labelled = tuple(numbers[n] for span in spans for n in range(int(span[0]), int(span[-1]) + 1))
    text = match[1].strip().replace(" // ", "\n")
    return TextQuestion(text, (), labelled) if match[2] else TextQuestion(text, labelled, ())


def read_text_manuals(name: str, text: str) -> Iterator[TextManual]:
    manual = None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.startswith("="):
            if manual:
                yield manual
            manual = TextManual()
        elif line and manual is None:
            raise ManualQAError(f"{name}, line {number}: a manual must begin with a line '= TITLE'")
        elif line and manual:
            try:
                manual.add_line(line)
            except KeyError as error:
                raise ManualQAError(f"{name}, line {number}: there is no region {error}") from None
            except ValueError:
                raise ManualQAError(f"{name}, line {number} is no heading, region or question") from None
    if manual:
        yield manual
