"""The question that a heading and the text under it answer."""

import re
from collections.abc import Iterator

from manualqa.layout.sentences import ends_sentence
from manualqa.question_writing.english import lexicon
from manualqa.question_writing.english.phrasing import bare, be, do, unmarked
from manualqa.question_writing.english.symptoms import symptom_question
from manualqa.question_writing.english.tasks import inherited_task, task_of
from manualqa.question_writing.rules.bodies import questions_from_body
from manualqa.question_writing.rules.extents import (
    MIN_ANSWER_WORDS,
    instructions,
    instructs,
    opening,
    procedures,
)
from manualqa.question_writing.sections import Section
from manualqa.schemas.faq import Draft
from manualqa.schemas.regions import Role
from manualqa.text.scripts import count_words
from manualqa.text.words import sentences

_ASKS = re.compile(
    r"(?i)(?:(?:how \w+|how|where|when|why) )?(?:can|do|does|is|are|should) .*\?|(?:what|which) .*\?"
)
_BOX = re.compile(
    r"(?i)(?:package|box|carton) contents?$|contents of the (?:package|box)|packing list|in the box"
)
_COMPLAINS = re.compile(r"(?i)\b(?:not|no|cannot|unable|\w+n['’]t|fails?|too)\b")
_EXPLAINS = re.compile(
    r"(?i)(?:this (?:function|feature|option)|allows|lets|enables|sets|adjusts|displays|set the \w+ to)\b"
)
_ACTIVITY = re.compile(
    r"(?i)(?:ing|tion|ment|ance|storage|recovery|reset|test|check|scan|update|setup|care)$"
)
_UPKEEP = re.compile(r"(?i)maint|clean|care")


def heading_questions(section: Section) -> Iterator[Draft]:
    yield from list(_from_heading(section)) or questions_from_body(section)


def _from_heading(section: Section) -> Iterator[Draft]:
    if not section.numbers(Role.HEADING):
        return
    heading, phrasing, first = bare(section.headings[-1]), section.phrasing, opening(section)
    text = " ".join(section.regions[number].text for number in first)
    if not heading or count_words(text) < MIN_ANSWER_WORDS:
        return
    steps = next(iter(procedures(section)), [])
    may_be_symptom = section.is_troubleshooting or _COMPLAINS.search(heading)
    if _ASKS.fullmatch(heading):
        yield section.draft(heading[0] + phrasing.cased(heading)[1:], "asked", "fact", first, 1.0)
    elif _BOX.search(heading):
        yield section.draft("What comes in the box?", "contents", "fact", first, 0.9)
    elif may_be_symptom and (question := symptom_question(heading, phrasing, must_be_clause=True)):
        yield section.draft(question, "symptom", "procedure", first, 0.95)
    elif task := task_of(heading, phrasing) or inherited_task(section.headings, phrasing, bool(steps)):
        if steps:
            yield section.draft(f"How do I {task}?", "steps", "procedure", steps, 1.0)
        elif sources := instructions(section):
            yield section.draft(f"How do I {task}?", "task", "procedure", sources, 0.9)
    elif section.topic and steps:
        if question := _about_steps(section, section.topic):
            yield section.draft(question, "named_steps", "procedure", steps, 0.75)
    elif section.topic and (asked := _about(section, section.topic, unmarked(text))):
        question, rule, usefulness = asked
        yield section.draft(question, rule, "fact", first, usefulness)


def lead_in_questions(section: Section) -> Iterator[Draft]:
    """A line such as "To reset the timer:" is a heading in all but looks."""
    for numbers, text in section.paragraphs((Role.PARAGRAPH, Role.ITEM)):
        line, sources = unmarked(text), section.with_sequel(numbers)
        is_title = re.fullmatch(r"To [^,.:]+(?::|, (?:follow|do|perform|use) (?:the|these) [^,.]+[.:])", line)
        if (
            is_title
            and sources != numbers
            and (task := task_of(bare(line.partition(",")[0]), section.phrasing))
        ):
            yield section.draft(f"How do I {task}?", "steps", "procedure", sources, 0.9)


def _about_steps(section: Section, topic: str) -> str | None:
    thing, head = section.phrasing.definite(topic), lexicon.head_of(topic)
    if lexicon.singular(head) in ("setting", "option"):
        return f"How do I change {thing}?"
    if _ACTIVITY.search(head) and not lexicon.is_among(topic, lexicon.FEATURES):
        return f"What are the steps for {thing}?"
    if _UPKEEP.search(" ".join(section.headings[:-1])) and section.phrasing.is_thing(topic):
        return f"How do I look after {thing}?"
    is_usable = lexicon.is_among(topic, lexicon.FEATURES | lexicon.PARTS) or not head.islower()
    return (
        f"How do I use {thing}?"
        if is_usable or (section.phrasing.is_thing(topic) and head[-1] != "s")
        else None
    )


def _about(section: Section, topic: str, text: str) -> tuple[str, str, float] | None:
    """For a heading that names a thing."""
    phrasing = section.phrasing
    thing, is_phrase = phrasing.definite(topic), " " in topic
    is_quantity = lexicon.is_among(topic, lexicon.ATTRIBUTES | {"specification", "requirement"})
    if is_quantity and is_phrase and thing != topic and re.search(r"\d ?[a-zA-Z°%]", text):
        return f"What {be(topic)} {thing}?", "quantity", 0.7
    is_list = len(section.numbers(Role.ITEM)) > 1 and not instructs(text)
    if is_list and re.match(r"(?:(?:un)?suitable|supported|recommended|compatible|required) \w+s\b", topic):
        return f"What are {thing}?", "list", 0.7
    if not text or re.match(r"(?i)this (?:section|chapter)", text) or not ends_sentence(sentences(text)[0]):
        return None
    if re.fullmatch(r"(?!change|more).+ (?:settings|options)", topic) and re.search(
        r"(?i)\b(?:set|change|select|adjust)\b", text
    ):
        return f"What can I change in {thing}?", "settings", 0.55
    if is_phrase and lexicon.head_of(topic).lower() in lexicon.FEATURES:
        return f"How {do(topic)} {thing} work?", "feature", 0.65
    is_named = is_phrase or phrasing.is_thing(topic) or not topic.islower()
    if is_named and _EXPLAINS.match(text) and not re.search(r"(?i)(?:option|setting|menu)s?$", topic):
        return f'What is the "{bare(section.headings[-1])}" option for?', "option", 0.55
    return None
