"""A fixed sample of pages, to compare the parsed text of each with its picture.

    python benchmarks/page_sample.py DATA OUT [--seed N]

It writes NN.png and NN.txt for each page. Release 0.2.0 can run it too, and draws the same pages.
"""

import argparse
import random
from pathlib import Path

import pymupdf

from manualqa.layout.manual import assemble
from manualqa.layout.page import read_page
from manualqa.layout.pdf import open_pdf, read_outline
from manualqa.schemas.regions import Region

PAGES = 60
LONG_SIDE_PIXELS = 1600
# Assembly needs nearby pages to know headers, footers and tables that go on.
NEIGHBOURS = 2


def drawn_pages(data: Path, seed: int) -> list[tuple[Path, int]]:
    """Every page has the same chance."""
    pages: list[tuple[Path, int]] = []
    for path in sorted([*data.glob("training/manuals/*.pdf"), *data.glob("sets/*/manuals/*.pdf")]):
        with open_pdf(path) as document:
            pages += [(path, number) for number in range(1, document.page_count + 1)]
    return sorted(random.Random(seed).sample(pages, min(PAGES, len(pages))))


def regions_on(document: pymupdf.Document, number: int) -> list[Region]:
    numbers = range(max(1, number - NEIGHBOURS), min(document.page_count, number + NEIGHBOURS) + 1)
    outline = [bookmark for bookmark in read_outline(document) if bookmark.page in numbers]
    regions = assemble([read_page(document, near) for near in numbers], outline)
    return [region for region in regions if region.page == number]


def save_picture(page: pymupdf.Page, path: Path) -> None:
    scale = LONG_SIDE_PIXELS / max(page.rect.width, page.rect.height)
    page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), annots=False).save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="another seed draws other pages")
    arguments = parser.parse_args()
    pages = drawn_pages(arguments.data, arguments.seed)
    if not pages:
        parser.error(f"{arguments.data} has no PDFs in training/manuals or sets/*/manuals")
    arguments.out.mkdir(parents=True, exist_ok=True)
    for index, (path, number) in enumerate(pages, start=1):
        with open_pdf(path) as document:
            lines = [f"[{region.role}] {region.text}" for region in regions_on(document, number)]
            save_picture(document[number - 1], arguments.out / f"{index:02}.png")
        text = "\n".join([f"# {path.name}, page {number}", *lines, ""])
        (arguments.out / f"{index:02}.txt").write_text(text, encoding="utf-8")
    print(f"{len(pages)} pages are in {arguments.out}")


if __name__ == "__main__":
    main()
