"""A mail thread as its messages."""

import re
from collections.abc import Iterator

from manualqa.text.languages import cue_in_any_language

MAX_MESSAGES = 50
# The library's patterns are slow on long lines, and a line that introduces a quotation is short.
_MAX_INTRODUCTION_CHARACTERS = 200

_SENDER = re.compile(rf"\*?{cue_in_any_language('messages.sender_header')} ?[:：]", re.IGNORECASE)
_SUBJECT = re.compile(rf"\*?{cue_in_any_language('messages.subject_header')} ?[:：]\*?\s*", re.IGNORECASE)
_OTHER_HEADER = re.compile(rf"\*?{cue_in_any_language('messages.other_header')} ?[:：]", re.IGNORECASE)


def thread_messages(text: str) -> Iterator[list[str]]:
    """The lines of each message, newest first. Of its headers only the subject is kept, as a line."""
    lines = [line.strip() for line in text.splitlines()]
    for _ in range(MAX_MESSAGES):
        newest, lines = _split(_without_headers(lines))
        yield newest
        if not any(lines):
            return


def _split(lines: list[str]) -> tuple[list[str], list[str]]:
    """The newest message, and all that it quotes."""
    start, end = _introduction(lines)
    above, below = lines[:start], lines[end:]
    if next(filter(None, below), "").startswith(">"):
        # Where the quotation is marked, a reply may also stand below it or between its lines.
        above, below = above + below, []
    elif sum(line.startswith(">") for line in above) < 2 and not _ends_in_quotation(above):
        return above, below
    own = [line for line in above if not line.startswith(">")]
    quoted = [line[1:].lstrip() for line in above if line.startswith(">")]
    return own, quoted + below


def _ends_in_quotation(lines: list[str]) -> bool:
    """One marked line alone may be a comparison ("> 40 °C") or a step in a menu, unless it is set apart."""
    return len(lines) > 2 and not lines[-2] and lines[-1].startswith(">")


def _introduction(lines: list[str]) -> tuple[int, int]:
    """The range of lines such as "On Monday, Support wrote:". An empty range if only headers follow."""
    headers_at = next((at for at in range(len(lines)) if _opens_headers(lines, at)), len(lines))
    if len(lines) < 2 or not headers_at:
        return headers_at, headers_at
    from quotequail import quote

    short = [line if len(line) <= _MAX_INTRODUCTION_CHARACTERS else "." for line in lines[:headers_at]]
    # An introduction inside a marked quotation belongs to an older message.
    text = "\n".join("" if line.startswith(">") else line for line in short)
    parts = quote(text, limit=len(lines) + 1, quote_intro_line=True)
    if len(parts) == 1:
        return headers_at, headers_at
    rest = parts[1][1]
    start = headers_at - len(rest.split("\n"))
    return start, start + len(quote(rest)[0][1].split("\n"))


def _opens_headers(lines: list[str], at: int) -> bool:
    return bool(_SENDER.match(lines[at])) and any(map(_is_header, lines[at + 1 : at + 3]))


def _is_header(line: str) -> bool:
    return bool(_SENDER.match(line) or _SUBJECT.match(line) or _OTHER_HEADER.match(line))


def _without_headers(lines: list[str]) -> list[str]:
    start = next((at for at, line in enumerate(lines) if line), len(lines))
    end = start
    while end < len(lines) and _is_header(lines[end]):
        end += 1
    headers = lines[start:end]
    if not any(_SENDER.match(line) or _SUBJECT.match(line) for line in headers):
        return lines[start:]
    subjects = [line[found.end() :] for line in headers if (found := _SUBJECT.match(line))]
    if len(headers) == 1 and not subjects and not _opens_headers(lines, start):
        return lines[start:]
    return subjects + lines[end:]
