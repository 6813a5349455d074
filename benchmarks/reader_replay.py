"""Measures `--reader` with replies that a model wrote elsewhere, to the product's exact prompts.

python benchmarks/reader_replay.py GOLD.jsonl --store STORE --folder DIR [--column ticket] [--below 0.5]
python benchmarks/reader_replay.py --store STORE --folder DIR

A server on loopback stands in for the model. It writes each new prompt to DIR/prompts/NNN.txt, and replies
with DIR/replies/NNN.json, or with no regions while that is missing. Run this, have the replies written, and
repeat until none is missing. The answers go to DIR/COLUMN.jsonl, for `manualqa evaluate --answers`.
Without a gold file, the model writes a FAQ, which goes to DIR/faq.
"""

import argparse
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from statistics import median

from timing import fresh, read_lines, write_lines

import manualqa
from manualqa.text.words import words

NO_REGIONS = {"regions": [], "partial": False, "confidence": 0, "search": ""}
NO_QUESTIONS = {"questions": []}


class Replay(HTTPServer):
    def __init__(self, folder: Path, empty_reply: dict) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.folder, self.empty_reply, self.prompts, self.missing = folder, empty_reply, [], set()
        (folder / "prompts").mkdir(parents=True, exist_ok=True)
        self.names = {path.read_text("utf-8"): path.stem for path in folder.glob("prompts/*.txt")}

    def reply(self, prompt: str) -> str:
        self.prompts.append(prompt)
        if prompt not in self.names:
            self.names[prompt] = f"{len(self.names) + 1:03}"
            (self.folder / "prompts" / f"{self.names[prompt]}.txt").write_text(prompt, "utf-8")
        path = self.folder / "replies" / f"{self.names[prompt]}.json"
        if path.exists():
            return path.read_text("utf-8")
        self.missing.add(path.stem)
        return json.dumps(self.empty_reply)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = self.server.reply("\n\n".join(message["content"] for message in request["messages"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": text}}]}).encode())

    def log_message(self, *_) -> None:
        pass


def holds(prompt: str, fact: str) -> bool:
    """Word for word, or in order on one line, since a table's row has its headers between the words."""
    excerpt = prompt.partition("\nManual:\n")[2].rpartition("\nCustomer's message:")[0]
    lines = [words(line.partition("] ")[2] or line) for line in excerpt.splitlines()]
    wanted = words(fact)
    rows = (iter(words(line)) for line in excerpt.splitlines() if "] (table) " in line)
    in_a_row = any(all(word in row for word in wanted) for row in rows)
    return in_a_row or "".join(wanted) in "".join(word for line in lines for word in line)


def replay_answers(server: Replay, arguments: argparse.Namespace) -> None:
    gold = read_lines(arguments.gold)
    store = manualqa.open(
        arguments.store,
        out=arguments.folder / "crops",
        question_column=arguments.column,
        reader="replay",
        reader_url=server.url,
        reader_below=arguments.below,
    )
    answers, lengths, complete = [], [], []
    for row in gold:
        server.prompts.clear()
        answers.append(store.answer(row))
        first = server.prompts[0] if server.prompts else ""
        lengths += [len(first.split())] if first else []
        if row.get("facts"):
            complete.append(all(holds(first, fact) for fact in row["facts"]))
    name = arguments.column + ("" if arguments.below is None else f"-{arguments.below}")
    write_lines(arguments.folder / f"{name}.jsonl", answers)
    print(f"{len(lengths)} of {len(gold)} sent, at a median of {median(lengths or [0]):.0f} words")
    print(f"the first prompt holds every fact for {sum(complete)} of {len(complete)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, nargs="?")
    parser.add_argument("--store", required=True)
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--column", default="question")
    parser.add_argument("--below", type=float)
    arguments = parser.parse_args()

    server = Replay(arguments.folder, NO_REGIONS if arguments.gold else NO_QUESTIONS)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    if arguments.gold:
        replay_answers(server, arguments)
    else:
        manualqa.faq(arguments.store, fresh(arguments.folder / "faq"), reader="replay", reader_url=server.url)
    print(f"{len(server.missing)} replies are missing")


if __name__ == "__main__":
    main()
