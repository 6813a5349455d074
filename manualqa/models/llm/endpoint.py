"""A language model behind an OpenAI-compatible endpoint. Only the command's own process holds the key."""

import base64
import os
import threading
from collections.abc import Iterator, Mapping
from queue import Empty, SimpleQueue
from typing import Any

import openai

from manualqa.models.llm.options import LanguageModels, key_variable
from manualqa.models.llm.prompts import Prompt, Reply, Role
from manualqa.schemas.errors import ManualQAError

# After a timeout, 429 or 5xx. The client waits longer each time, or as long as Retry-After says.
RETRIES = 4
# Far more than any reply needs, since reasoning models count their thoughts too.
MAX_OUTPUT_TOKENS = 4096
_PROBE = "This is a test of the connection. Give the shortest reply that you can."
_MAX_DETAIL_CHARACTERS = 300


class EndpointModel:
    def __init__(self, role: Role, options: LanguageModels) -> None:
        self._role, self._name, self._url = role, options.names[role], options.urls[role]
        self._concurrency = options.concurrency
        self._key = os.environ.get(key_variable(role), "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ManualQAError(f"{key_variable(role)} holds characters that no key has")
        # Never None, or the client would send OPENAI_API_KEY to whatever server this is.
        key = self._key or "none"
        self._client = openai.OpenAI(
            base_url=self._url,
            api_key=key,
            timeout=options.request_seconds,
            max_retries=RETRIES,
            default_headers={
                "Authorization": f"Bearer {key}",
                "OpenAI-Organization": openai.omit,  # type: ignore[dict-item]
                "OpenAI-Project": openai.omit,  # type: ignore[dict-item]
            },
            # A redirect would take customers' text to a server that the user has not named.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )
        # Some models refuse one of these, and then it is left out.
        self._tuning: dict[str, Any] = {"temperature": 0, "max_completion_tokens": MAX_OUTPUT_TOKENS}

    def close(self) -> None:
        self._client.close()

    def reply(self, prompts: Mapping[int, Prompt]) -> Iterator[tuple[int, Reply]]:
        waiting: SimpleQueue[int] = SimpleQueue()
        for number in prompts:
            waiting.put(number)
        # None says that a thread has ended.
        done: SimpleQueue[tuple[int, Reply] | None] = SimpleQueue()
        faults: list[Exception] = []
        stop = threading.Event()

        def work() -> None:
            try:
                while not stop.is_set():
                    number = waiting.get_nowait()
                    done.put((number, self._reply_to(prompts[number])))
            except Empty:
                pass
            except Exception as fault:
                faults.append(fault)
                stop.set()
            done.put(None)

        # Daemon threads, unlike those of a ThreadPoolExecutor, do not make Ctrl-C wait for a stalled request.
        threads = min(self._concurrency, len(prompts))
        for _ in range(threads):
            threading.Thread(target=work, daemon=True).start()
        try:
            # After a fault too, the replies that are under way are paid for and must be handed over.
            for _ in range(threads):
                yield from iter(done.get, None)
        finally:
            stop.set()
        if faults:
            raise faults[0]

    def _reply_to(self, prompt: Prompt) -> Reply:
        try:
            return self._request(prompt, RETRIES)
        except openai.APIError as error:
            cause = _cause(error)
        # If a prompt without a customer's text fails too, then every prompt will.
        try:
            probe = self._request(Prompt("", _PROBE, prompt.schema), retries=1)
        except openai.APIError as error:
            raise ManualQAError(self._explanation(error)) from None
        return Reply("", f"the endpoint {cause}", probe.input_tokens, probe.output_tokens)

    def _request(self, prompt: Prompt, retries: int) -> Reply:
        fields = dict(self._tuning)
        if prompt.schema:
            form = {"name": "reply", "strict": True, "schema": prompt.schema}
            fields["response_format"] = {"type": "json_schema", "json_schema": form}
        completions = self._client.with_options(max_retries=retries).chat.completions
        try:
            response = completions.with_raw_response.create(
                model=self._name, messages=_messages(prompt), **fields
            )
        except openai.BadRequestError as error:
            if error.param not in fields.keys() - {"response_format"}:
                raise
            self._tuning = {name: value for name, value in self._tuning.items() if name != error.param}
            return self._request(prompt, retries)
        return _read(response.http_response)

    def _explanation(self, error: openai.APIError) -> str:
        if isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
            # Its message often quotes a part of the key.
            advice = f"check {key_variable(self._role)}"
        elif isinstance(error, openai.APIStatusError):
            detail = error.message.replace(self._key, "…") if self._key else error.message
            advice = f"it says: {detail[:_MAX_DETAIL_CHARACTERS]}"
        elif isinstance(error, openai.APITimeoutError):
            advice = "raise --request-seconds or lower --concurrency if it is only slow"
        else:
            advice = "check the address, and that the server is running"
        return f"the {self._role} at {self._url} {_cause(error)}; {advice}. Finished work is kept"


def _messages(prompt: Prompt) -> list[Any]:
    urls = [f"data:image/png;base64,{base64.b64encode(image).decode()}" for image in prompt.images]
    pictures = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    content = [*pictures, {"type": "text", "text": prompt.message}] if pictures else prompt.message
    system = [{"role": "system", "content": prompt.instructions}] if prompt.instructions else []
    return [*system, {"role": "user", "content": content}]


def _read(response: Any) -> Reply:
    """Whatever is no chat completion, such as a proxy's page, is an empty reply."""
    try:
        body = response.json()
        choice, usage = body["choices"][0], body.get("usage") or {}
        tokens = int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0)
        text = choice["message"]["content"]
    except (ValueError, LookupError, TypeError, AttributeError):
        return Reply()
    is_whole = isinstance(text, str) and choice.get("finish_reason") != "length"
    # JSON can spell half a character, which no output file could hold.
    return Reply(text.encode(errors="replace").decode() if is_whole else "", None, *tokens)


def _cause(error: openai.APIError) -> str:
    """Without the server's words, which may quote the prompt."""
    if isinstance(error, openai.APIStatusError):
        return f"answered with status {error.status_code}"
    return "did not answer in time" if isinstance(error, openai.APITimeoutError) else "cannot be reached"
