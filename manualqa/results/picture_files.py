"""The pictures in an output folder: which a record needs, and deleting those that nothing needs."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from manualqa.infra.folder import Folder
from manualqa.printing.escaping import image_paths
from manualqa.schemas.report import PICTURE_MARK

_PICTURE_NAME = re.compile(r"images/[0-9a-f]{32}\.png|pages/[0-9a-f]{32}\.jpg")
# The mark stands in a file's header.
_HEADER_BYTES = 256


def pictures_in(folder: Folder) -> set[str]:
    return {file.name for part in ("images", "pages") for file in folder.walk(part)}


def pictures_of(journal_record: Any) -> list[str]:
    if "page_images" not in journal_record:
        return []
    crops = [region["image"] for region in journal_record["regions"]]
    # Records from release 0.2.0 have no Markdown.
    icons = image_paths(journal_record.get("markdown") or "")
    return crops + icons + [path for _, _, path, *_ in journal_record["page_images"]]


def delete_pictures(folder: Folder, unneeded: Collection[str], journaled: Collection[str]) -> None:
    for name in own_pictures(folder, unneeded, journaled):
        folder.delete(name)


def own_pictures(folder: Folder, names: Collection[str], recorded: Collection[str]) -> Iterator[str]:
    """Those that one of our records lists, or that bear our mark because a killed run drew them."""
    for name in filter(_PICTURE_NAME.fullmatch, names):
        if name in recorded or PICTURE_MARK.encode() in folder.read(name)[:_HEADER_BYTES]:
            yield name
