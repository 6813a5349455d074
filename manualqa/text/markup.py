"""The text of a message that was written in HTML."""

import html
import re

_BLOCKS = (
    "p",
    "div",
    "br",
    "hr",
    "li",
    "tr",
    "ul",
    "ol",
    "table",
    "blockquote",
    "pre",
    "h1",
    "h2",
    "h3",
    "h4",
)
_INLINE = ("a", "b", "i", "u", "em", "strong", "span", "font", "td", "html", "body")
# Only known tags count, since "<Menu>" may be a button and "<name@example.com>" an address.
_BLOCK_TAG = re.compile(rf"</(?:{'|'.join(_BLOCKS)})>|<(?:br|p|div)(?: ?/)?>", re.IGNORECASE)
_INLINE_TAG = re.compile(rf"</(?:{'|'.join(_INLINE)})>|<img\s", re.IGNORECASE)
_FIRST_TAG = re.compile(r"<[a-zA-Z!/]")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[0-9a-fA-F]{2,5});")
_WHITE_SPACE = re.compile(r"\s+")


def without_markup(text: str) -> str:
    """Quoted blocks get a ">" before each line, as in plain mail. Plain text stays as it is."""
    has_blocks = bool(_BLOCK_TAG.search(text))
    first_tag = _FIRST_TAG.search(text)
    if not first_tag or not (has_blocks or _INLINE_TAG.search(text)):
        return _unescaped(text)
    # What comes before the first tag may be a subject, on a line of its own.
    subject, newline, _ = text[: first_tag.start()].rpartition("\n")
    body = text[len(subject + newline) :]
    return _unescaped(subject) + newline + _rendered(body, keep_newlines=not has_blocks)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _rendered(markup: str, keep_newlines: bool) -> str:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    if root is None:
        return ""
    etree.strip_elements(root, "head", "style", "script", with_tail=False)
    lines: list[str] = []
    pieces: list[str] = []
    depth = 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        starts = event == "start"
        if element.tag in _BLOCKS or element is root:
            line = "".join(pieces).strip()
            if line or (starts and element.tag in ("br", "p")):
                lines.append(">" * depth + line)
            pieces.clear()
        if element.tag == "blockquote":
            depth += 1 if starts else -1
        elif element.tag in ("td", "th"):
            pieces.append(" ")
        piece = (element.text if starts else element.tail) or ""
        pieces.append(piece if keep_newlines else _WHITE_SPACE.sub(" ", piece))
    return "\n".join(lines)
