"""Which language models a command uses, and where they run."""

from dataclasses import dataclass, replace
from typing import Annotated, Self
from urllib.parse import urlsplit

from manualqa.models.llm.files import pin_model
from manualqa.models.llm.prompts import Role
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Option

_URL_HELP = "That model is behind this OpenAI-compatible endpoint; its key is {}."


def key_variable(role: Role) -> str:
    return f"MANUALQA_{role.upper()}_KEY"


@dataclass(frozen=True)
class LanguageModels:
    reader: Annotated[str | None, Option("An instruct model that reads the manuals.", "MODEL")] = None
    reader_url: Annotated[str | None, Option(_URL_HELP.format(key_variable("reader")), "URL")] = None
    writer: Annotated[str | None, Option("An instruct model that rewords the text.", "MODEL")] = None
    writer_url: Annotated[str | None, Option(_URL_HELP.format(key_variable("writer")), "URL")] = None
    concurrency: Annotated[int, Option("Requests that an endpoint gets at once.", "N", at_least=1)] = 8
    request_seconds: Annotated[float, Option("How long to wait for an endpoint.", "N", above=0)] = 90

    def __post_init__(self) -> None:
        for role, url in self.urls.items():
            if role not in self.names:
                raise ManualQAError(f"--{role}-url needs --{role}, the model's name at that endpoint")
            _check_url(role, url)

    @property
    def names(self) -> dict[Role, str]:
        return _given(self.reader, self.writer)

    @property
    def urls(self) -> dict[Role, str]:
        return _given(self.reader_url, self.writer_url)

    @property
    def local(self) -> dict[Role, str]:
        """The models that are loaded from their files."""
        return {role: name for role, name in self.names.items() if role not in self.urls}

    def pinned(self) -> Self:
        """With each local model as NAME@REVISION."""
        names = self.names | {role: pin_model(name) for role, name in self.local.items()}
        return replace(self, reader=names.get("reader"), writer=names.get("writer"))


def _given(reader: str | None, writer: str | None) -> dict[Role, str]:
    values: dict[Role, str | None] = {"reader": reader, "writer": writer}
    return {role: value for role, value in values.items() if value}


def _check_url(role: Role, url: str) -> None:
    # No message repeats the URL, since a wrong one may hold a key.
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web or not url.isprintable():
        raise ManualQAError(f"--{role}-url must look like http://localhost:8000/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ManualQAError(f"--{role}-url may hold no password or query; set {key_variable(role)} instead")
