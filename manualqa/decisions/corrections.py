"""An editor's answer. It is plain text: only its lists are given a form, and nothing in it is markup."""

import re

from manualqa.layout.drafts import ICON
from manualqa.printing.escaping import image, image_paths, one_line, paragraph
from manualqa.printing.lines import ICON_ALT, inline
from manualqa.schemas.decisions import Content, Decision

_LIST_ENTRY = re.compile(r"(?:(\d{1,3})[.)]|[-•*]) (?=\S)")
_SIGNED_NUMBER = re.compile(r"- \d")
_ICON_PATH = re.compile(rf"(?<!\\)!\[{ICON_ALT}\]\([^)]*\)")


def approved_content(decision: Decision) -> Content:
    """A corrected answer keeps the quotation's figures, and its icons if it has as many."""
    quoted = decision.quoted
    if decision.correction is None:
        return quoted
    markdown = quoted.markdown or ""
    icons = image_paths("".join(_ICON_PATH.findall(markdown)))
    shown = set(image_paths(markdown))
    figures = [image(hit["alt"] or "", hit["image"]) for hit in quoted.regions if hit["image"] in shown]
    body = _as_markdown(decision.correction, icons if decision.correction.count(ICON) == len(icons) else [])
    return Content(decision.correction, "editor", "\n\n".join([body, *figures]), quoted.regions)


def pictures_shown(content: Content) -> set[str]:
    return set(image_paths(content.markdown or ""))


def _as_markdown(text: str, icons: list[str]) -> str:
    blocks = []
    delimiter, next_number = ".", None
    for line in filter(None, map(one_line, text.splitlines())):
        entry = None if _SIGNED_NUMBER.match(line) else _LIST_ENTRY.match(line)
        rest, sign = line[entry.end() :] if entry else line, "- " if entry else ""
        if entry and entry[1]:
            # Markdown counts a list itself. Another delimiter starts a new list, at the editor's number.
            if next_number not in (None, int(entry[1])):
                delimiter = ")" if delimiter == "." else "."
            sign, next_number = f"{entry[1]}{delimiter} ", int(entry[1]) + 1
        count = rest.count(ICON)
        blocks.append(sign + paragraph(inline(rest, icons[:count])))
        icons = icons[count:]
    return "\n\n".join(blocks)
