"""Having an instruct model put a question as a customer would."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from manualqa.models.llm.prompts import LanguageModel, Prompt
from manualqa.question_writing.filters.screening import is_well_formed
from manualqa.schemas.faq import Draft, Entry
from manualqa.text.words import terms

# The share of a question's terms that its rephrasing must keep.
MIN_KEPT_SHARE = 0.6
# Small models like to add circumstances that the manual never mentions.
MAX_NEW_TERMS = 2

_PROMPT = """Rewrite this question about a product in natural English, as its owner would ask it. Keep its \
meaning, names and numbers. Reply with the question only.

Question: {question}"""


def with_rephrasings(
    drafts: Sequence[Draft],
    writer: LanguageModel,
    entries_of: Callable[[Sequence[Draft]], list[Entry]],
) -> list[Entry]:
    """A rephrasing takes its question's place only if it keeps the subject and passes the same check."""
    prompts = {place: Prompt("", _PROMPT.format(question=d.question)) for place, d in enumerate(drafts)}
    replies = dict(writer.reply(prompts))
    rephrased = {
        place: replace(draft, question=question, rule=f"{draft.rule}+writer")
        for place, draft in enumerate(drafts)
        if (question := _accepted(draft.question, replies[place].text))
    }
    entries = entries_of(drafts)
    for place, entry in zip(rephrased, entries_of(list(rephrased.values())), strict=True):
        if entry["round_trip"] is not False:
            entries[place] = entry
    return entries


def _accepted(question: str, reply: str) -> str | None:
    reply = reply.strip().partition("\n")[0].removeprefix("Question:").strip().strip('"')
    old, new = set(terms(question)), set(terms(reply))
    keeps_numbers = all(term.isalpha() for term in old ^ new)
    is_faithful = (
        keeps_numbers and len(new - old) <= MAX_NEW_TERMS and len(old & new) >= MIN_KEPT_SHARE * len(old)
    )
    return reply if reply != question and is_faithful and is_well_formed(reply) else None
