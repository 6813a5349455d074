"""For a heading that is no task by itself: the question that the text under it suggests, or none."""

import re
from collections.abc import Iterator

from manualqa.question_writing.english import lexicon
from manualqa.question_writing.english.parser import ADDRESS, dictionary, verb_of_gerund, with_subject
from manualqa.question_writing.english.phrasing import bare, be, do, unmarked
from manualqa.question_writing.english.tasks import task_of
from manualqa.question_writing.rules.extents import MIN_ANSWER_WORDS, instructions, opening, procedures
from manualqa.question_writing.sections import Section
from manualqa.schemas.faq import Draft
from manualqa.schemas.regions import Role
from manualqa.text.scripts import count_words
from manualqa.text.words import sentences

SENTENCES_READ = 3

_OCCASION = re.compile(r"(?i)(?:what to do (?=if |when )|(?=before |after ))(.+)")
# They name one movement of a task, or say nothing without the words that follow their object.
_TOO_GENERAL_VERBS = lexicon.word_set(
    """come contain follow get hold include keep let lift make need observe press pull push put read require
    see slide take turn unlock"""
)
# As a heading by itself, one of these is about the whole product.
_OF_WHOLE_PRODUCT = lexicon.word_set("assemble charge clean install maintain mount store transport unpack")
_PREPOSITION = "|".join(sorted(lexicon.PREPOSITIONS))


def questions_from_body(section: Section) -> Iterator[Draft]:
    if not section.numbers(Role.HEADING):
        return
    heading, first = bare(section.headings[-1]), opening(section)
    texts = [unmarked(section.regions[number].text) for number in first]
    if not heading or sum(map(count_words, texts)) < MIN_ANSWER_WORDS:
        return
    steps = next(iter(procedures(section)), [])
    orders = steps or instructions(section)
    if orders and (question := _about_activity(section, heading, bool(steps))):
        yield section.draft(question, "activity", "procedure", orders, 0.8)
    elif section.topic:
        said = [sentence for text in texts for sentence in sentences(text)][:SENTENCES_READ]
        if question := next(filter(None, (_about_thing(section, section.topic, one) for one in said)), None):
            yield section.draft(question, "subject", "fact", first, 0.7)


def _about_activity(section: Section, heading: str, has_steps: bool) -> str | None:
    """The text gives instructions, so a heading that could be a noun or a verb names what they achieve."""
    phrasing = section.phrasing
    word, _, rest = heading.lower().partition(" ")
    if occasion := _OCCASION.fullmatch(heading):
        return f"What should I do {phrasing.cased(occasion[1])}?"
    verb = lexicon.NOMINALISED.get(word) or verb_of_gerund(word)
    if not rest and verb in _OF_WHOLE_PRODUCT | {"dispose of", "set up"}:
        return f"How do I {verb} the product?"
    if has_steps and rest and verb_of_gerund(word) and (task := task_of(f"To {heading}", phrasing)):
        return f"How do I {task}?"
    head = lexicon.head_of(section.topic or "").lower()
    if rest and " and " not in heading.lower() and (head in lexicon.NOMINALISED or verb_of_gerund(head)):
        return f"How do I carry out {section.topic}?"
    return None


def _about_thing(section: Section, topic: str, sentence: str) -> str | None:
    """The sentence tells the reader to do something to the thing, or says what the thing is or does."""
    thing, named = section.phrasing.definite(topic), re.escape(lexicon.singular(lexicon.head_of(topic)))
    mention = rf"(?:(?!(?:{_PREPOSITION}) )[\w-]+ ){{0,3}}{named}(?:e?s)?\b"
    order = re.match(rf"{ADDRESS} (\w+) (?:the|your) {mention}", with_subject(sentence).lower())
    if order and order[1] not in _TOO_GENERAL_VERBS:
        return f"How do I {order[1]} {thing}?"
    if re.match(rf"{mention} (?:is|are) (?:used|designed) (?:to|for) ", sentence.lower()):
        return f"What {be(topic)} {thing} for?"
    statement = re.match(rf"{mention} (\w+?)s ", sentence.lower())
    if statement and statement[1] in dictionary("verb") and statement[1] not in _TOO_GENERAL_VERBS:
        return f"What {do(topic)} {thing} do?"
    return None
