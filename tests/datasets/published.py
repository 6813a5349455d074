"""Small folders in the form of PM209 and VisualMRC."""

import json
from itertools import count
from pathlib import Path

from PIL import Image, ImageDraw

PLACES = {
    "filter": "behind the door",
    "fuse": "under the panel",
    "pump": "beside the tank",
    "hose": "above the motor",
}
COLOURS = "red", "green", "blue"
SIZE = 400, 600

_NUMBERS = count()


def box(structure: str, x, y, width, height, text=None) -> dict:
    shape = {"x": x, "y": y, "width": width, "height": height}
    words = {} if text is None else {"ocr_info": [{"word": word, "bbox": shape} for word in text.split()]}
    return {"id": f"box{next(_NUMBERS)}", "structure": structure, "shape": shape, **words}


def exchange(question: str, answer: str, *relevant: dict) -> dict:
    return {
        "question": {"text": question},
        "answer": {"text": answer, "relevant": [b["id"] for b in relevant]},
    }


def add_page(root: Path, split: str, image: str, boxes, exchanges, fills=(), **more) -> None:
    picture = Image.new("RGB", SIZE, "white")
    for region, colour in fills:
        x, y, width, height = region["shape"].values()
        ImageDraw.Draw(picture).rectangle((x, y, x + width, y + height), colour)
    (root / image).parent.mkdir(parents=True, exist_ok=True)
    picture.save(root / image)
    (root / "data").mkdir(exist_ok=True)
    record = {"id": image, "image_filename": image, "bounding_boxes": boxes, "qa_data": exchanges, **more}
    with (root / f"data/{split}.jsonl").open("a") as lines:
        print(json.dumps(record), file=lines)


def write_pm209(root: Path) -> Path:
    """Every manual has a page for each of the PLACES, listed in reverse."""
    for split, manual in (("train", "acme one"), ("train", "acme two"), ("val", "brio"), ("test", "cleo")):
        for number, (part, place) in reversed(list(enumerate(PLACES.items(), 8))):
            answer = box("Text", 20, 80.5, 300, 30, f"The {part} sits {place}.")
            picture = box("Product Image", 20, 200, 200, 200)
            boxes = [picture, box("Text", 20, 500, 300, 30, "See the manual."), answer]
            boxes.append(box("Title", 20, 20, 200, 30, part))
            asked = exchange(f"Where is the {part}?", place, answer, picture) | {"id": f"{manual}_{number}"}
            add_page(
                root,
                split,
                f"images/{manual}/images/{manual}_{number}.jpg",
                boxes,
                [asked],
                [(picture, "red")],
            )
    return root
