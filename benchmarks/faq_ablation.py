"""The FAQ of a gold file's manuals with each stage switched off in turn, as a Markdown table.

It runs the workers' code in one process, and asks retrieval each distinct question once.

python benchmarks/faq_ablation.py GOLD.jsonl --store STORE
"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

from faq_coverage import covered
from timing import read_lines

from manualqa.answering.profile import load_profile
from manualqa.question_writing.exports import gold_row, items_of
from manualqa.question_writing.filters.round_trip import entries_of
from manualqa.question_writing.filters.shortlist import shortlist
from manualqa.question_writing.proposal import propose
from manualqa.retrieval.corpus import StoredCorpus
from manualqa.retrieval.query import pooled_vectors
from manualqa.schemas.faq import STAGES, FaqSettings
from manualqa.schemas.settings import RuntimeOptions
from manualqa.store.store import Store


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--store", required=True)
    arguments = parser.parse_args()
    gold, store = read_lines(arguments.gold), Store.existing(arguments.store)
    snapshot = store.snapshot(None)
    segments = {row["manual"]: snapshot.segments[row["manual"]] for row in gold}
    pages = sum(segment.pages for segment in segments.values())
    proposals, checked = {}, {}
    corpus = StoredCorpus(store, snapshot)
    profile = load_profile(corpus, snapshot.model, RuntimeOptions())
    embed = partial(pooled_vectors, profile.retriever.encoder)

    def rows_of(name: str, settings: FaqSettings) -> list[dict]:
        # The later stages leave the proposals as they are, and the check's own verdict is always wanted.
        early = FaqSettings(tuple(set(settings.without) - {"context", "merging", "check"}))
        if (name, early) not in proposals:
            proposals[name, early] = propose(corpus.regions(name), early)
        checking = FaqSettings(tuple(set(settings.without) - {"check"}))
        drafts = shortlist(
            proposals[name, early], corpus.regions(name), segments[name].pages, checking, embed
        )
        keys = [(name, replace(draft, usefulness=0, is_vague=False)) for draft in drafts]
        new = {key: draft for key, draft in zip(keys, drafts, strict=True) if key not in checked}
        checked.update(zip(new, entries_of(list(new.values()), name, profile, check=True), strict=True))
        entries = list({checked[key]["question"]: checked[key] for key in reversed(keys)}.values())
        vague = {draft.question for draft in drafts if draft.is_vague}
        return [
            gold_row(item) | {"vague": item.entry["question"] in vague}
            for item in items_of(name, entries, None)
        ]

    print(
        "| without | published | a page | coverage | return to source | no subject |\n" + "| --- " * 6 + "|"
    )
    for stage in (None, *STAGES):
        settings = FaqSettings((stage,) if stage else ())
        rows = [row for name in sorted(segments) for row in rows_of(name, settings)]
        published = [row for row in rows if row["published"] or stage == "check"]
        found = covered(gold, published)
        returned = sum(row["round_trip"] for row in rows) / len(rows)
        vague = sum(row["vague"] for row in published) / len(published)
        print(
            f"| {stage or 'nothing'} | {len(published):,} | {len(published) / pages:.2f} "
            f"| {sum(found) / len(found):.1%} | {returned:.1%} | {vague:.1%} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
