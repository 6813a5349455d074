"""Draw published questions for reading, or count the faults that a reading recorded.

python benchmarks/faq_sample.py FAQ_DIR --seed 7
python benchmarks/faq_sample.py FAQ_DIR --labels benchmarks/labels/faq_sample.json
"""

import argparse
import json
import random
from pathlib import Path

from timing import read_lines

SAMPLE_SIZE = 100
FAULTS = "question", "answer", "formatting"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faq", type=Path)
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("--seed", type=int)
    choice.add_argument("--labels", type=Path)
    arguments = parser.parse_args()
    published = {row["id"]: row for row in read_lines(arguments.faq / "questions.jsonl") if row["published"]}

    if arguments.labels:
        labels = json.loads(arguments.labels.read_text())["faults"]
        print(f"{len(labels.keys() & published.keys())} of {len(labels)} labelled questions are in this FAQ")
        for fault in FAULTS:
            print(f"{fault}: {sum(fault in faults for faults in labels.values()) / len(labels):.0%}")
        print(f"could go live untouched: {sum(not faults for faults in labels.values()) / len(labels):.0%}")
        return
    for number, name in enumerate(random.Random(arguments.seed).sample(sorted(published), SAMPLE_SIZE), 1):
        row = published[name]
        print(f"{number}. {name} [{row['rule']}] {row['question']}\n    {' '.join(row['answer'].split())}")


if __name__ == "__main__":
    main()
