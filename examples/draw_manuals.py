"""Draw the example manuals and write their gold questions: python examples/draw_manuals.py [FOLDER]"""

import json
import sys
from pathlib import Path

from drawing import dishwasher, mower, projector


def main(folder: Path) -> None:
    records = []
    for booklet in (dishwasher.draw(), mower.draw(), projector.draw()):
        path = folder / "manuals" / f"{booklet.name}.pdf"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(booklet.finish())
        records += booklet.questions
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    (folder / "questions.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
