"""What goes to a language model and what comes back, wherever the model runs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from manualqa.schemas.fingerprints import fingerprint

Role = Literal["reader", "writer"]

# Near enough for most tokenizers. Scripts that need more bytes for a letter also need more tokens.
BYTES_PER_TOKEN = 3.7


class Prompt(NamedTuple):
    # The same for many prompts, so that a model can cache it.
    instructions: str
    message: str
    # A JSON schema that the reply must fit.
    schema: Mapping[str, Any] | None = None
    # PNG files.
    images: Sequence[bytes] = ()

    @property
    def key(self) -> str:
        return fingerprint(*self)

    @property
    def estimated_tokens(self) -> int:
        return round(len(f"{self.instructions}{self.message}".encode()) / BYTES_PER_TOKEN)


class Reply(NamedTuple):
    text: str = ""
    # Why there is no usable text. It never quotes the prompt or the reply.
    error: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0


class LanguageModel(Protocol):
    def reply(self, prompts: Mapping[int, Prompt]) -> Iterable[tuple[int, Reply]]:
        """Each prompt's number with its reply, as soon as that is there.

        A fault of one prompt is in its reply. One that every prompt would meet raises ManualQAError.
        """
