"""Having an instruct model reword quotations as direct answers."""

from collections.abc import Sequence
from typing import Protocol

from manualqa.answering.support import is_supported
from manualqa.schemas.answers import Finding
from manualqa.schemas.settings import RuntimeOptions

_PROMPT = """Here is a passage from a product manual.

{quotation}

Using only that passage, answer the question below directly, addressing the reader as "you". Keep every \
step, number, name and warning, and add nothing.

Question: {question}"""


class Completer(Protocol):
    def complete(self, prompts: Sequence[str]) -> list[str]: ...


def writer_of(pinned: str, options: RuntimeOptions, remote: Completer | None) -> Completer:
    if remote:
        return remote
    from manualqa.models.llm.local import load_writer

    return load_writer(pinned, options)


def rewordings(writer: Completer, pairs: Sequence[tuple[str, str]]) -> list[str]:
    """For each question and quotation, the model's answer."""
    return writer.complete([_PROMPT.format(question=question, quotation=text) for question, text in pairs])


def rewrite(writer: Completer, questions: Sequence[str], findings: Sequence[Finding]) -> None:
    """A rewrite replaces its quotation only if that supports it."""
    quoted = [
        (question, finding["text"], finding)
        for question, finding in zip(questions, findings, strict=True)
        if finding["text"] and finding["text_source"] == "quotation"
    ]
    replies = rewordings(writer, [entry[:2] for entry in quoted])
    for (question, quotation, finding), reply in zip(quoted, replies, strict=True):
        if is_supported(reply, quotation, question):
            finding["text"], finding["text_source"] = reply, "rewrite"
