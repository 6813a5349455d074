"""Pages a second on one core, for the layout stage and for PyMuPDF's layout model, and crops a second.

    python benchmarks/layout_speed.py DATA [--skip-ocr]

Scanned manuals are left out. The model is slow, so it reads every twentieth page.
OCR takes most of the time; `--skip-ocr` leaves out the pages that need it.
"""

import argparse
import importlib
import os
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from unittest import mock

import onnxruntime

from manualqa.layout.crops import PageRenderer, encode_png
from manualqa.layout.manual import assemble
from manualqa.layout.page import read_page
from manualqa.layout.pdf import open_pdf, read_outline
from manualqa.printing.cutouts import cut_out, pixel_hash
from manualqa.printing.framing import crop_of
from manualqa.printing.manual import Manual
from manualqa.text.detection import question_language

SAMPLE_STEP = 20


class NeedsOcr(Exception):
    """Raised in place of OCR, to skip its page."""


class Clock:
    """Processor time by task, so that other programs on the machine do not count."""

    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()
        self.counts: Counter[str] = Counter()

    def add(self, task: str, started: float, count: int = 1) -> None:
        self.seconds[task] += time.process_time() - started
        self.counts[task] += count

    @contextmanager
    def timing(self, task: str, count: int = 1) -> Iterator[None]:
        started = time.process_time()
        yield
        self.add(task, started, count)

    def rate(self, *tasks: str) -> float:
        return sum(self.counts[task] for task in tasks) / sum(self.seconds[task] for task in tasks)


def measure(path: Path, clock: Clock) -> None:
    with clock.timing("text", count=0):
        document = open_pdf(path)
    drafts = []
    for number in range(1, document.page_count + 1):
        started = time.process_time()
        with suppress(NeedsOcr):
            drafts.append(read_page(document, number))
            clock.add("ocr" if drafts[-1].used_ocr else "text", started)
    with clock.timing("text", count=0):
        regions = assemble(drafts, read_outline(document))
    manual = Manual(dict(enumerate(regions)))
    for number in range(SAMPLE_STEP // 2, document.page_count + 1, SAMPLE_STEP):
        crops = [crop_of(manual, [n]) for n, region in enumerate(regions) if region.page == number]
        with clock.timing("crops", len(crops)):
            renderer_of = cache(partial(PageRenderer, document))
            for crop in crops:
                pixel_hash(crop, renderer_of)
                encode_png(cut_out(crop, renderer_of))
        with clock.timing("page images"):
            renderer_of(number).page_image()
        with clock.timing("model"):
            document[number - 1].get_layout()
    document.close()


def is_born_digital(path: Path) -> bool:
    with open_pdf(path) as document:
        return any(page.get_text().strip() for page in document)


def use_one_model_thread() -> None:
    """The layout model has no setting for this, and its idle threads would spin at its own expense."""
    default_options = onnxruntime.SessionOptions

    def options() -> onnxruntime.SessionOptions:
        chosen = default_options()
        chosen.intra_op_num_threads = chosen.inter_op_num_threads = 1
        return chosen

    with mock.patch.object(onnxruntime, "SessionOptions", options):
        importlib.import_module("pymupdf.layout")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--skip-ocr", action="store_true")
    arguments = parser.parse_args()
    if arguments.skip_ocr:
        for name in ("recognise", "recognise_line"):
            mock.patch(f"manualqa.layout.source.ocr.{name}", side_effect=NeedsOcr).start()
    paths = list(filter(is_born_digital, sorted((arguments.shared / "manuals").glob("*.pdf"))))
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    # Loading the layout model and the language identifier is not timed.
    use_one_model_thread()
    with open_pdf(paths[0]) as document:
        document[0].get_layout()
    question_language("", ["de", "fr"])
    clock = Clock()
    for path in paths:
        measure(path, clock)

    model = clock.rate("model")
    print(f"{len(paths)} born-digital manuals")
    rows = {"pages that need no OCR": ["text"]}
    if not arguments.skip_ocr:
        rows["all pages, OCR included"] = ["text", "ocr"]
    for name, tasks in rows.items():
        rate, pages = clock.rate(*tasks), sum(clock.counts[task] for task in tasks)
        print(f"{name:26}{rate:8.1f} pages/s over {pages} pages, {rate / model:.1f} times the layout model")
    print(f"{'layout model':26}{model:8.1f} pages/s over {clock.counts['model']} pages")
    for task in ("ocr", "crops", "page images"):
        if clock.counts[task]:
            print(f"{task:26}{clock.rate(task):8.1f} a second over {clock.counts[task]}")


if __name__ == "__main__":
    main()
