"""A gold file asked of the whole corpus: each question names its product, and none names its manual.

    python benchmarks/name_products.py DATA OUT.jsonl

The names come from the table in DATA/manual-sources.md.
"""

import re
import sys
from pathlib import Path

from timing import read_lines, write_lines

data, out = map(Path, sys.argv[1:])
products = dict(
    re.findall(r"^\| (\S+)\.pdf \| ([^|(]+?) [|(]", (data / "manual-sources.md").read_text(), re.M)
)
rows = read_lines(data / "questions/manuals.jsonl")
for number, row in enumerate(rows):
    row["gold_manual"] = row.pop("manual")
    product, question = products[row["gold_manual"]], row["question"]
    row["question"] = f"{product}: {question}" if number % 2 else f"{question[:-1]} on my {product.lower()}?"
write_lines(out, rows)
