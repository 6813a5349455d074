"""Having an instruct model reword quotations as direct answers."""

from collections.abc import Sequence

from manualqa.answering.llm.support import is_supported
from manualqa.models.llm.prompts import LanguageModel, Prompt
from manualqa.schemas.answers import Finding
from manualqa.text.masking import mask_message

_PROMPT = """Here is a passage from a product manual.

{quotation}

Using only that passage, answer the question below directly, addressing the reader as "you". Keep every \
sentence, with its own words and in its order, and add nothing.

Question: {question}"""


def rewriting_prompt(question: str, quotation: str) -> Prompt:
    return Prompt("", _PROMPT.format(question=mask_message(question, quotation), quotation=quotation))


def rewrite(writer: LanguageModel, questions: Sequence[str], findings: Sequence[Finding]) -> list[Finding]:
    """A rewrite replaces its quotation only if that supports it."""
    quotations = {
        place: finding["text"]
        for place, finding in enumerate(findings)
        if finding["text"] and finding["text_source"] == "quotation"
    }
    prompts = {place: rewriting_prompt(questions[place], text) for place, text in quotations.items()}
    rewritten = list(findings)
    for place, reply in writer.reply(prompts):
        if is_supported(reply.text, quotations[place], questions[place]):
            rewritten[place] = {**findings[place], "text": reply.text, "text_source": "rewrite"}
    return rewritten
