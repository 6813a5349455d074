"""How many reports of danger the phrase lists find: `python benchmarks/danger_reports.py`.

A model that had not seen the lists wrote and labelled the messages. Add no phrase for one of them.
"""

from collections import Counter
from pathlib import Path

from manualqa.retrieval.hazards import reported_danger


def main() -> None:
    lines = Path(__file__).with_name("labels").joinpath("danger_reports.tsv").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    found = Counter(label for label, message in rows if reported_danger(message))
    for label, count in Counter(label for label, _ in rows).items():
        print(f"{label}: {found[label]} of {count} are taken for a report of danger")


if __name__ == "__main__":
    main()
