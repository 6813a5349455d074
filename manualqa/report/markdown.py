"""An answer's Markdown as HTML. Whatever it holds, the result has no script, link or outside address."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml

PICTURE_NAME = re.compile(r"images/[0-9a-f]{32}\.png")

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["link", "autolink", "reference"])


def html_of(markdown: str, picture_url: Callable[[str], str]) -> str:
    """`picture_url` gives the address of one of our pictures, from its name."""
    blocks = _PARSER.parse(markdown)
    for block in blocks:
        for token in block.children or ():
            if token.type != "image":
                continue
            name = str(token.attrs["src"])
            # The parser's own renderer leaves escaped characters out of this text.
            alt = escapeHtml("".join(part.content for part in token.children or ()))
            token.type, token.content = "html_inline", alt
            if PICTURE_NAME.fullmatch(name):
                kind = "figure" if len(block.children or ()) == 1 and alt != "icon" else "icon"
                token.content = f'<img class="{kind}" src="{escapeHtml(picture_url(name))}" alt="{alt}">'
    return str(_PARSER.renderer.render(blocks, _PARSER.options, {}))
