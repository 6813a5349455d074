"""Plain text as Markdown that shows exactly that text, in CommonMark and in GitHub's dialect."""

import re
from urllib.parse import quote, unquote

_INLINE_SYNTAX = re.compile(r"[\\`*_\[\]|~$]")
_ENTITY_OPENING = re.compile(r"&(?=#?\w+;)")
# These mean something only at the start of a line: a heading, a quotation, a rule or a list's entry.
_BLOCK_SYNTAX = re.compile(r"^(\d{1,9}(?=[.)](?: |$))|(?=[#>+=-]))")
# The first alternative skips escaped characters, such as the text's own brackets.
_IMAGE_PATH = re.compile(r"\\.|\]\(([^)]*)\)")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def one_line(text: str) -> str:
    return " ".join(_CONTROL.sub(" ", text).split())


def escape(text: str) -> str:
    """For text that is on one line. HTML is escaped with entities, which every Markdown parser knows."""
    text = _ENTITY_OPENING.sub("&amp;", text).replace("<", "&lt;")
    return _INLINE_SYNTAX.sub(r"\\\g<0>", text)


def paragraph(markdown: str) -> str:
    """Escaped text, made safe to stand at the start of a line."""
    return _BLOCK_SYNTAX.sub(r"\1\\", markdown)


def bold(markdown: str) -> str:
    """It must have a space, or the line's end, on each side."""
    return f"**{markdown}**"


def image(alt: str, path: str) -> str:
    return f"![{escape(one_line(alt))}]({quote(path, safe='/:')})"


def image_paths(markdown: str) -> list[str]:
    """Of the images in Markdown that was written with these functions."""
    return [unquote(path) for path in _IMAGE_PATH.findall(markdown) if path]
