"""Letting through only replies that fit their schema. Not every server enforces one."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from manualqa.models.llm.prompts import LanguageModel, Prompt, Reply

# The same prompt would get the same reply again.
_REMINDER = "\n\nReply with nothing but one JSON object that fits this schema: {}"
_UNUSABLE = "the reply was twice not in the required form"


@dataclass(frozen=True)
class CheckedModel:
    """A reply to a prompt with a schema is either plain JSON that fits it, or an error."""

    model: LanguageModel

    def reply(self, prompts: Mapping[int, Prompt]) -> Iterator[tuple[int, Reply]]:
        unusable: dict[int, Reply] = {}
        for number, reply in self.model.reply(prompts):
            if usable := _usable(reply, prompts[number]):
                yield number, usable
            else:
                unusable[number] = reply
        again = {number: _with_reminder(prompts[number]) for number in unusable}
        for number, reply in self.model.reply(again) if again else ():
            first, second = unusable[number], _usable(reply, prompts[number]) or Reply(error=_UNUSABLE)
            tokens = first.input_tokens + reply.input_tokens, first.output_tokens + reply.output_tokens
            yield number, Reply(second.text, second.error, *tokens)


def _with_reminder(prompt: Prompt) -> Prompt:
    return prompt._replace(message=prompt.message + _REMINDER.format(json.dumps(prompt.schema)))


def _usable(reply: Reply, prompt: Prompt) -> Reply | None:
    from jsonschema import Draft202012Validator

    # Reasoning models think aloud first, and many models put a code fence around JSON.
    text = reply.text.rpartition("</think>")[2].strip()
    if reply.error or prompt.schema is None:
        return reply._replace(text=text)
    try:
        value = json.loads(text[text.index("{") : text.rindex("}") + 1])
    except (ValueError, RecursionError):
        return None
    fits = Draft202012Validator(prompt.schema).is_valid(value)
    return reply._replace(text=json.dumps(value)) if fits else None
