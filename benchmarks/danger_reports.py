"""How many reports of danger are found: `python benchmarks/danger_reports.py`.

A model that had not seen the phrase lists wrote and labelled the messages. Nothing may be fitted to them.
"""

from collections import Counter
from pathlib import Path

from manualqa.retrieval.hazards import listed_kinds, reported_danger


def main() -> None:
    lines = Path(__file__).with_name("labels").joinpath("danger_reports.tsv").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    for name, finds in (("the lists", listed_kinds), ("with the model", reported_danger)):
        found = Counter(label for label, message in rows if finds(message))
        for label, count in Counter(label for label, _ in rows).items():
            print(f"{name}: {found[label]} of {count} labelled {label} count as a report")


if __name__ == "__main__":
    main()
