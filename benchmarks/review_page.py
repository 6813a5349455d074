"""How the review page responds with many entries: `python benchmarks/review_page.py FAQ_FOLDER`.

The folder's entries are repeated under new ids. Times are as an editor sees them, in headless Chromium.
"""

import argparse
import json
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from threading import Thread

import psutil
from playwright.sync_api import Page, sync_playwright

from manualqa.infra.storage import open_folder
from manualqa.results.review_notes import ReviewNotes
from manualqa.review_server.server import ReviewServer
from manualqa.review_server.session import Session


def enlarge(source: Path, target: Path, count: int) -> None:
    shutil.copytree(source, target)
    records = [json.loads(line) for line in (source / "answers.jsonl").read_bytes().splitlines()]
    with (target / "answers.jsonl").open("w") as lines:
        for number, record in enumerate(islice(cycle(records), count)):
            own = {"id": f"e{number}", "question": f"{record['question']} ({number})"}
            lines.write(json.dumps(record | own) + "\n")


def processor_seconds() -> float:
    """Of the server and the browser together."""
    own = psutil.Process()
    return sum(sum(process.cpu_times()[:2]) for process in (own, *own.children(recursive=True)))


def timed(name: str, action: Callable[[int], object], times: int = 1) -> None:
    walls, start = [], processor_seconds()
    for turn in range(times):
        began = time.perf_counter()
        action(turn)
        walls.append(time.perf_counter() - began)
    processor = (processor_seconds() - start) / times
    print(f"{name:28} {statistics.median(walls):7.2f} s, {processor:7.2f} s of processor time", flush=True)


def measure(page: Page, url: str, count: int) -> None:
    def settled() -> None:
        page.evaluate("pending")

    def load(_: int) -> None:
        page.goto(url)
        page.wait_for_selector("article .approve")

    timed("first load", load)
    page.wait_for_function("() => rows.at(-1).searchText")
    timed("approve by key", lambda _: (page.keyboard.press("a"), settled()), 20)
    timed("next 25", lambda _: (page.click("#next"), settled()), 5)
    timed("search", lambda turn: (page.fill("[name=search]", f"how {turn}7"), settled()), 5)
    page.fill("[name=search]", "")
    timed("sort", lambda turn: (page.select_option("[name=order]", ("1", "-1")[turn % 2]), settled()), 4)
    page.select_option("[name=order]", "")
    page.on("dialog", lambda dialog: dialog.accept())
    timed(f"approve all {count:,}", lambda _: (page.click("#toolbar button"), settled()))
    print(page.inner_text("#totals"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--entries", type=int, default=100_000)
    arguments = parser.parse_args()
    source = open_folder(arguments.folder)
    store = ReviewNotes.read(source).store_url(source)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        enlarge(arguments.folder, Path(scratch, "out"), arguments.entries)
        sessions: list[Session] = []
        timed("start", lambda _: sessions.append(Session(Path(scratch, "out"), None, store, "benchmark")))
        with ReviewServer(sessions[0], 0) as server:
            Thread(target=server.serve_forever, daemon=True).start()
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(0)
            measure(page, server.url, arguments.entries)
            print(f"server memory {psutil.Process().memory_info().rss / 1e9:.2f} GB")
            server.shutdown()


if __name__ == "__main__":
    main()
