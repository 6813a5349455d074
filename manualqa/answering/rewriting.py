"""Having an instruct model reword quotations as direct answers."""

from collections.abc import Sequence

from manualqa.answering.support import is_supported
from manualqa.models.roles import Writer
from manualqa.schemas.answers import Finding
from manualqa.schemas.settings import RuntimeOptions

_PROMPT = """Here is a passage from a product manual.

{quotation}

Using only that passage, answer the question below directly, addressing the reader as "you". Keep every \
step, number, name and warning, and add nothing.

Question: {question}"""


def writer_of(pinned: str | None, options: RuntimeOptions, remote: Writer | None = None) -> Writer | None:
    if remote or not pinned:
        return remote
    from manualqa.models.llm.local import load_writer

    return load_writer(pinned, options)


def rewordings(writer: Writer, pairs: Sequence[tuple[str, str]]) -> list[str]:
    """For each question and quotation, the model's answer."""
    return writer.complete([_PROMPT.format(question=question, quotation=text) for question, text in pairs])


def rewrite(writer: Writer, questions: Sequence[str], findings: Sequence[Finding]) -> list[Finding]:
    """A rewrite replaces its quotation only if that supports it."""
    pairs = {
        place: (question, finding["text"])
        for place, (question, finding) in enumerate(zip(questions, findings, strict=True))
        if finding["text"] and finding["text_source"] == "quotation"
    }
    rewritten = list(findings)
    for (place, (question, quotation)), reply in zip(
        pairs.items(), rewordings(writer, list(pairs.values())), strict=True
    ):
        if is_supported(reply, quotation, question):
            rewritten[place] = {**findings[place], "text": reply, "text_source": "rewrite"}
    return rewritten
