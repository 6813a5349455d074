"""The lines of `data/{train,val,test}.jsonl`, one page each, grouped into manuals."""

import json
import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from manualqa.infra.folder import Folder
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.regions import Box, Label

SPLITS = "train", "val", "test"

# By their letters alone, in lower case.
_CLASSES = {
    **{label.replace("_", ""): label for label in Label},
    **dict.fromkeys(("headingtitle", "subtitlebyline"), Label.TITLE),
    **dict.fromkeys(("paragraphbody", "caption", "list", "other"), Label.TEXT),
    **dict.fromkeys(("data", "subdata"), Label.TABLE),
    "image": Label.ILLUSTRATION,
}


class Annotation(NamedTuple):
    label: Label
    bbox: Box
    text: str


class Exchange(NamedTuple):
    id: str | None
    question: str
    answer: str
    relevant: list[Annotation]


class PageLine(NamedTuple):
    """Kept as bytes: parsed, a data set's words and their boxes would take gigabytes."""

    split: str
    # The file and the line, for messages.
    place: str
    image: str
    content: bytes

    def annotations(self) -> list[Annotation]:
        with _explained(self.place):
            return [_annotation(box, self.place) for box in json.loads(self.content)["bounding_boxes"]]

    def exchanges(self) -> list[Exchange]:
        with _explained(self.place):
            record = json.loads(self.content)
            boxes = {box["id"]: _annotation(box, self.place) for box in record["bounding_boxes"]}
            return [
                Exchange(
                    str(entry["id"]) if "id" in entry else None,
                    entry["question"]["text"].strip(),
                    entry["answer"]["text"].strip(),
                    [boxes[name] for name in entry["answer"]["relevant"] if name in boxes],
                )
                for entry in record["qa_data"]
            ]


def split_file(split: str) -> str:
    return f"data/{split}.jsonl"


def is_dataset(folder: Folder) -> bool:
    """A folder of manuals may have such files too, for some other purpose."""
    present = (name for name in map(split_file, reversed(SPLITS)) if folder.info(name))
    return any(b'"bounding_boxes"' in folder.read(name) for name in present)


def read_pages(folder: Folder) -> dict[str, list[PageLine]]:
    """Each manual's pages, in the order of their images' names. A page's number is its place in that list."""
    manuals: dict[str, list[PageLine]] = {}
    for split in (split for split in SPLITS if folder.info(split_file(split))):
        for number, content in enumerate(folder.read(split_file(split)).splitlines(), 1):
            if content.removeprefix(b"\xef\xbb\xbf").strip():
                place = f"{folder.url}/{split_file(split)}, line {number}"
                with _explained(place):
                    record = json.loads(content)
                    image = _image_path(record["image_filename"], place)
                    # PM209 has images/MANUAL/images/PAGE. In VisualMRC each page stands alone.
                    stands_alone = "screenshot_filename" in record or len(image.parts) < 3
                name = str(image.with_suffix("")) if stands_alone else image.parts[1]
                line = PageLine(split, place, str(image), content)
                manuals.setdefault(unicodedata.normalize("NFC", name), []).append(line)
    return {name: sorted(lines, key=_page_order) for name, lines in sorted(manuals.items())}


def _page_order(line: PageLine) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), line.image)


def _image_path(written: str, place: str) -> PurePosixPath:
    path = PurePosixPath(written)
    if path.is_absolute() or ".." in path.parts:
        raise ManualQAError(f"{place}: the image {written!r} lies outside the data set's folder")
    return path


def _annotation(box: dict[str, Any], place: str) -> Annotation:
    label = _CLASSES.get(re.sub("[^a-z]", "", box["structure"].lower()))
    if label is None:
        raise ManualQAError(f"{place}: the region class {box['structure']!r} is unknown")
    x, y, width, height = (float(box["shape"][key]) for key in ("x", "y", "width", "height"))
    if not math.isfinite(x + y + width + height):
        raise ValueError("a region's shape is not finite")
    # A box that was drawn from its far corner has a negative size.
    (x0, x1), (y0, y1) = sorted((x, x + width)), sorted((y, y + height))
    words = " ".join(str(word["word"]) for word in box.get("ocr_info") or ())
    return Annotation(label, (x0, y0, x1, y1), " ".join(words.encode(errors="ignore").decode().split()))


@contextmanager
def _explained(place: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise ManualQAError(f"{place}: the field {error} is missing") from None
    except (AttributeError, TypeError, ValueError) as error:
        raise ManualQAError(f"{place} is not a page of PM209 or VisualMRC: {error}") from None
