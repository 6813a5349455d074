"""Titles that are printed on page after page: one copy is a heading, and the rest are furniture.

Blocks are named by `id`, since equal blocks on different pages must be told apart.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from manualqa.layout.drafts import Block, PageDraft, Paragraph, Style
from manualqa.layout.markers import opening_alert
from manualqa.layout.sentences import comparable
from manualqa.layout.structure.headings.detection import is_display_type, stands_out
from manualqa.text.languages import cue_in_any_language

# A title that runs through this much of the manual is the product's name.
WHOLE_MANUAL_SHARE = 0.75

_CONTINUED = re.compile(
    rf"\W+(?:{cue_in_any_language('layout.continued')}|{cue_in_any_language('layout.continued_short')})\W*$",
    re.IGNORECASE,
)


def repeated_title(before: PageDraft, draft: PageDraft, dropped: set[int], body: Style) -> list[Block]:
    """The title that a section of two or three pages prints again at the top of the next one."""
    title = next((block for block in draft.blocks if id(block) not in dropped), None)
    if not isinstance(title, Paragraph) or not stands_out(title.style, body) or opening_alert(title.text):
        return []
    level = (
        block
        for block in before.blocks
        if isinstance(block, Paragraph) and abs(block.box[1] - title.box[1]) < 1
    )
    return (
        [title] if _CONTINUED.search(title.text) or any(block.text == title.text for block in level) else []
    )


def chapter_openings(
    titles: list[tuple[PageDraft, Paragraph]], drafts: Sequence[PageDraft], dropped: set[int], body: Style
) -> Iterator[Paragraph]:
    """A running header set as a title is its chapter's only heading, unless the text has its own."""
    first_printed: dict[str, int] = {}
    for draft in drafts:
        for block in draft.blocks:
            if isinstance(block, Paragraph) and id(block) not in dropped and stands_out(block.style, body):
                name = "" if block.text[-1].isdigit() else _letters(block.text)  # not a line of the contents
                first_printed.setdefault(name, draft.number)
    counts = Counter(comparable(block.text) for _, block in titles)
    pages_with: dict[str, set[int]] = defaultdict(set)
    for draft, block in titles:
        pages_with[_letters(block.text)].add(draft.number)
    for draft, block in titles:
        name = _letters(block.text)
        is_product_name = max(pages_with[name]) - min(pages_with[name]) >= max(
            1, WHOLE_MANUAL_SHARE * (len(drafts) - 1)
        )
        # "Chapter 2" on page 2 looks like a line with a page number in it, but no running line is so large.
        is_one_off = counts[comparable(block.text)] == 1 and is_display_type(block.style, body)
        is_new = pages_with[name].isdisjoint((draft.number - 1, draft.number - 2))
        is_only_title = first_printed.get(name, draft.number + 1) > draft.number
        if name and is_only_title and (is_one_off or (is_new and not is_product_name)):
            yield block


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, comparable(text)))
