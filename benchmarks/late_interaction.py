"""Late interaction beside FastPlaid, on the same token vectors.

    python benchmarks/late_interaction.py STORE DATA WORK [--pages 1000 10000] [--peer-pages 1000 10000]

All pages are in one index. The first 1,000 are real, and the rest are spliced from halves of those.
A page scores as its best passage, by the weighted sum of each question token's best cosine. The exact top
five come from that sum over all passages in fp32. A page that ties with the fifth counts as one of them.
"""

import argparse
import json
import sys
import time
from pathlib import Path

import numpy as np
from timing import PEERS, fresh, read_lines, timed

from manualqa.models.matching import matcher_for
from manualqa.models.presets import PRESETS
from manualqa.models.ura.model import UraModel
from manualqa.retrieval.codec import stored_tokens
from manualqa.retrieval.corpus import StoredCorpus
from manualqa.retrieval.hits import Fusion, Signals, fusion_of
from manualqa.retrieval.manual_index import ManualIndex, Search
from manualqa.retrieval.passages import cut_passages, parts_of, terms_of
from manualqa.retrieval.query import encode_queries
from manualqa.schemas.recipe import Recipe
from manualqa.schemas.regions import Label, Region, Role
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.snapshots import Manual, Segment, Snapshot
from manualqa.store.segments import read_regions, write_regions, write_vectors
from manualqa.store.store import Store

REAL_PAGES, QUESTIONS, TOP = 1000, 128, 5
PASSAGES_PER_FILE = 50_000
# By bits: the even step that loses least of a normal distribution, in standard deviations (Max, 1960).
STEPS = {1: 1.596, 2: 0.996, 4: 0.335}
TIE = 1e-6


class Corpus:
    """Each passage is two halves of real ones, which for a real passage are its own."""

    def __init__(self, store: Store, model: UraModel, first: set[str]) -> None:
        parts, pages = [], {}
        self.real_pages = []
        for name, segment in sorted(store.snapshot().segments.items(), key=lambda item: item[0] not in first):
            regions = read_regions(store, segment.regions_file)
            for passage in cut_passages(regions, model.config):
                if (page := pages.setdefault((name, passage.page), len(pages))) < REAL_PAGES:
                    parts.append(parts_of(passage, regions))
                    self.real_pages.append(page)
        windows = model.tokenizer.pages(parts, model.config.separate_tokens)
        self.halves, self.sums, self.terms = [], [], []
        for own, (ids, owners, vectors, _) in zip(parts, model.encode_windows(windows), strict=True):
            kept, words = vectors[stored_tokens(ids, owners, model.tokenizer)], terms_of(own)
            self.halves += np.array_split(kept if len(kept) > 1 else kept.repeat(2, axis=0), 2)
            self.sums += [half.sum(axis=0) for half in np.array_split(vectors, 2)]
            self.terms += words[: len(words) // 2], words[len(words) // 2 :]

    def passages(self, pages: int) -> tuple[np.ndarray, np.ndarray]:
        """Each one's page, and its two halves."""
        real = len(self.real_pages)
        numbers = np.concatenate([np.add(self.real_pages, start) for start in range(0, pages, REAL_PAGES)])
        sources = np.random.default_rng(0).integers(real, size=(len(numbers), 2))
        sources[:real] = np.arange(real)[:, None]
        return numbers, 2 * sources + (0, 1)

    def index(self, pages: int, folder: Path) -> ManualIndex:
        store, (numbers, pairs), files = Store(fresh(folder)), self.passages(pages), []
        signs = [np.packbits(half > 0, axis=1).tobytes() for half in self.halves]
        for start in range(0, len(pairs), PASSAGES_PER_FILE):
            rows = []
            for number, (a, b) in enumerate(pairs[start : start + PASSAGES_PER_FILE].tolist(), start):
                total = self.sums[a] + self.sums[b]
                rows.append(
                    {
                        "page": numbers[number],
                        "heading": "",
                        "regions": [number],
                        "texts": [""],
                        "terms": self.terms[a] + self.terms[b],
                        "part_vectors": [0, len(self.halves[a]) + len(self.halves[b])],
                        "pooled": np.rint(127 * total / np.abs(total).max()).astype(np.int8).tobytes(),
                        "signs": signs[a] + signs[b],
                    }
                )
            files.append(f"vectors/{start}")
            write_vectors(store, files[-1], rows, RuntimeOptions())
        # A section each, so that no passage's score draws on another's.
        regions = [
            Region(p, Label.TEXT, Role.PARAGRAPH, (0, 0, 1, 1), "", (), i, i)
            for i, p in enumerate(numbers.tolist())
        ]
        write_regions(store, "regions", regions)
        segment = Segment("", Recipe("", "", ""), pages, 0, 0, 0, "", "regions", tuple(files))
        snapshot = Snapshot(1, "", PRESETS["mini"], segment.recipe, {"all": Manual("all", "", segment)})
        return ManualIndex(StoredCorpus(store, snapshot), "all", matcher_for("cpu"))

    def page_scores(self, pages: int, weighted: list[np.ndarray], bits: int | None = None) -> np.ndarray:
        """[questions, pages], from every vector: in fp32, or rounded to so many bits a dimension."""
        numbers, pairs = self.passages(pages)
        vectors, starts = np.concatenate(self.halves), np.cumsum([0, *map(len, self.halves)])[:-1]
        if bits:
            most = 2**bits // 2
            vectors = np.floor(vectors / (STEPS[bits] * vectors.std())).clip(-most, most - 1) + 0.5
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        scores = np.full((len(weighted), pages), -np.inf, np.float32)
        for own, question in zip(scores, weighted, strict=True):
            best = np.maximum.reduceat(vectors @ question.T, starts)
            np.maximum.at(own, numbers, np.maximum(best[pairs[:, 0]], best[pairs[:, 1]]).sum(axis=1))
        return scores


def top_pages_with_ties(scores: np.ndarray) -> set[int]:
    """Spliced pages share halves, so several can have the very same score."""
    return set(np.flatnonzero(scores >= np.sort(scores)[-TOP] - TIE).tolist())


def top_pages(ranked: list[int]) -> set[int]:
    return set(list(dict.fromkeys(ranked))[:TOP])


def share(found: list[set[int]], exact: list[set[int]]) -> float:
    return round(float(np.mean([len(a & b) / TOP for a, b in zip(found, exact, strict=True)])), 3)


def fast_plaid(
    corpus: Corpus, pages: int, weighted: list[np.ndarray], exact: list[set[int]], work: Path
) -> dict:
    numbers, pairs = corpus.passages(pages)
    passages = [np.concatenate([corpus.halves[a], corpus.halves[b]]) for a, b in pairs]
    arrays = {"passages": passages, "questions": weighted}
    np.savez(
        work / "vectors.npz",
        **{name: np.concatenate(rows).astype(np.float16) for name, rows in arrays.items()},
        **{f"{name}_lengths": list(map(len, rows)) for name, rows in arrays.items()},
    )
    script = Path(__file__).with_name("peers") / "plaid_search.py"
    runs = {}
    # Four bits is its default. A second index of the larger size would take too long.
    for bits in (4, 1) if pages == REAL_PAGES else (4,):
        runs |= timed(PEERS["late"], script, work / "vectors.npz", fresh(work / "plaid"), bits).summary
    return {
        name: {
            "questions/s": run["rate"],
            "of the exact top 5": share([top_pages(numbers[r].tolist()) for r in run["found"]], exact),
        }
        for name, run in runs.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("store", "data", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--pages", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--peer-pages", type=int, nargs="*", default=[1000, 10_000])
    arguments = parser.parse_args()
    store = Store.existing(arguments.store)
    model = UraModel(store.snapshot().model, RuntimeOptions())
    rows = [row for path in sorted(arguments.data.glob("questions/*.jsonl")) for row in read_lines(path)]
    queries = encode_queries(model, [row["question"] for row in rows[:: len(rows) // QUESTIONS]][:QUESTIONS])
    corpus, figures = Corpus(store, model, {row["manual"] for row in rows}), {}
    for pages in arguments.pages:
        index = corpus.index(pages, arguments.work / "late")
        weighted = [query.vectors * index.token_weights(query)[:, None] for query in queries]
        exact, found = list(map(top_pages_with_ties, corpus.page_scores(pages, weighted))), {}
        for bits in STEPS:
            tops = [top_pages(np.argsort(-row).tolist()) for row in corpus.page_scores(pages, weighted, bits)]
            found[f"every passage, {bits} bits"] = {"of the exact top 5": share(tops, exact)}
        for candidates in (fusion_of(model.config).candidates, 256, 1024):
            fusion, start = Fusion(Signals(1, 0, 0), candidates), time.perf_counter()
            hits = index.search([Search(query) for query in queries], fusion)
            tops = [
                top_pages([hit.passage.page for hit in sorted(own, key=lambda hit: -hit.score)])
                for own in hits
            ]
            rate = round(len(queries) / (time.perf_counter() - start), 1)
            found[f"manualqa, {candidates} candidates"] = {
                "questions/s": rate,
                "of the exact top 5": share(tops, exact),
            }
        if pages in arguments.peer_pages:
            found |= fast_plaid(corpus, pages, weighted, exact, arguments.work)
        figures[f"{pages:,} pages"] = found
        print(f"{pages:,} pages: {found}", file=sys.stderr)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
