"""Questions that a whole figure with its legend, or a whole small table, answers."""

import re
from collections.abc import Iterator

from manualqa.layout.sentences import has_letters
from manualqa.question_writing.english import lexicon
from manualqa.question_writing.english.phrasing import bare
from manualqa.question_writing.sections import Section
from manualqa.schemas.faq import Draft
from manualqa.schemas.regions import Role
from manualqa.text.scripts import count_words

MIN_CALLOUTS = 3
MAX_ANSWER_WORDS = 250
TABLE_ROWS = range(2, 13)

_VIEW = re.compile(r"(?i)(front|rear|back|top|bottom|left|right)(?: side)?(?: view)?")
_TITLED = re.compile(r"(?i)\b(?:table|chart|list|guide)$")


def overview_questions(section: Section) -> Iterator[Draft]:
    if not section.headings:
        return
    for figure in section.numbers(Role.FIGURE):
        if (sources := _legend(section, figure)) and (question := _about_figure(section)):
            yield section.draft(question, "overview", "figure", sources, 0.7)
            break
    tables = section.units(Role.ROW)
    if tables and not section.is_troubleshooting and (question := _about_table(section)):
        rows = [number for number in tables[0] if section.regions[number].role == Role.ROW]
        if len(rows) in TABLE_ROWS and _fits(section, rows):
            yield section.draft(question, "table", "table", rows, 0.55)


def _fits(section: Section, numbers: list[int]) -> bool:
    return sum(count_words(section.regions[number].text) for number in numbers) <= MAX_ANSWER_WORDS


def _legend(section: Section, figure: int) -> list[int]:
    """The entries that explain the figure's call-outs, or the figure itself if those are words."""
    entries = [n for n in section.numbers(Role.LEGEND, Role.ROW) if figure in section.regions[n].figures]
    if len(entries) >= MIN_CALLOUTS:
        return entries if _fits(section, entries) else []
    names = filter(section.phrasing.name, filter(has_letters, section.regions[figure].text.split("; ")))
    return [figure] if len(list(names)) >= MIN_CALLOUTS else []


def _about_figure(section: Section) -> str | None:
    if view := _VIEW.fullmatch(bare(section.headings[-1])):
        side = view[1].lower()
        return f"What is on the {side}{' side' if side in ('left', 'right') else ''} of the product?"
    topic = section.topic or ""
    if lexicon.is_among(topic, lexicon.word_set("panel screen display")):
        return f"What is on {section.phrasing.definite(topic)}?"
    if lexicon.is_among(topic, lexicon.PARTS | lexicon.PRODUCTS) or topic.endswith("remote control"):
        return f"What does {section.phrasing.definite(topic)} look like?" if topic[-1] != "s" else None
    return None


def _about_table(section: Section) -> str | None:
    topic, heading = section.topic, bare(section.headings[-1])
    if re.fullmatch(r"(?i)(?:technical |product |general )?specifications?", heading):
        return "What are the technical specifications of the product?"
    if not topic:
        return None
    if _TITLED.search(heading):
        return f"What is in the {section.phrasing.cased(heading)}?"
    if any(re.search(r"(?i)specific", title) for title in section.headings[:-1]) and not lexicon.is_plural(
        topic
    ):
        return f"What are the {topic.removeprefix('the ')} specifications?"
    if lexicon.is_plural(lexicon.head_of(topic)) and " " in topic:
        return f"What are {section.phrasing.definite(topic)}?"
    return None
