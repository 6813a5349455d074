"""Pages put together into a manual."""

from collections.abc import Sequence

from manualqa.layout.page import PageDraft
from manualqa.layout.pdf import Bookmark
from manualqa.schemas.regions import Label, Region, Role


def assemble(drafts: Sequence[PageDraft], outline: Sequence[Bookmark]) -> list[Region]:
    regions: list[Region] = []
    for draft in drafts:
        path = tuple(mark.title for mark in outline if mark.page <= draft.number)[-1:]
        for box, text in draft.blocks:
            regions.append(
                Region(draft.number, Label.TEXT, Role.PARAGRAPH, box, text, path, draft.number, len(regions))
            )
    return regions
