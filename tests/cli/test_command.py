"""The installed command: exit statuses, the two streams, and what it imports."""

import json
import re
import shutil
import socket
from types import SimpleNamespace

import pytest

from tests.infra.processes import command
from tests.pipelines.corpus import ASKED, records, write_manual, write_questions


def imported_by(*arguments):
    done = command(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    return done, set(re.findall(r"^import time:.*\| +(\w+)", done.stderr, re.MULTILINE))


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """`fetch`, then a run with one bad manual and one bad row, for which the network is a closed door."""
    assert command("fetch").returncode == 0
    folder = tmp_path_factory.mktemp("command")
    write_manual(folder / "manuals/kettle.pdf")
    (folder / "manuals/empty.pdf").touch()
    questions = write_questions(folder / "q.jsonl", [(ASKED[0], "kettle"), (ASKED[1], "kettel")])
    job = SimpleNamespace(out=folder / "out", store=folder / "out.store", questions=questions)
    job.arguments = "run", folder / "manuals", questions, "--out", job.out, "--min-confidence", 0
    with socket.create_server(("127.0.0.1", 0)) as door:
        url = f"http://127.0.0.1:{door.getsockname()[1]}"
        names = "HF_ENDPOINT", "HTTPS_PROXY", "https_proxy"
        job.done = command(*job.arguments, "--json", env=dict.fromkeys(names, url) | {"HF_HUB_OFFLINE": None})
        door.setblocking(False)
        job.door = door
        yield job


def test_stdout_holds_the_summary_and_stderr_only_our_lines(first_run):
    done = first_run.done
    assert done.returncode == 1
    assert json.loads(done.stdout) == json.loads((first_run.out / "run.json").read_text())
    assert [line for line in done.stderr.splitlines() if not re.fullmatch(r"[a-z ]+: \d+ of \d+", line)] == [
        "error: empty: the file is empty",
        "error: question q1: unknown manual 'kettel'; did you mean 'kettle'?",
    ]
    assert "90 minutes" in records(first_run.out / "answers.jsonl")[0]["text"]


def test_after_fetch_a_run_needs_no_network(first_run):
    with pytest.raises(BlockingIOError):
        first_run.door.accept()


def test_max_errors_accepts_a_few_failures_and_nothing_to_do_imports_no_ray(first_run):
    assert command(*first_run.arguments, "--max-errors", 1).returncode == 1
    done, modules = imported_by(*first_run.arguments, "--max-errors", 2)
    assert done.returncode == 0
    assert f"Answers: {first_run.out}/answers.jsonl" in done.stdout
    assert "pyarrow" in modules
    assert modules.isdisjoint({"ray", "torch", "boto3", "pymupdf", "onnxruntime"})


def test_ask_prints_answer_source_and_crop_without_ray_or_torch(first_run, tmp_path):
    done, modules = imported_by(
        "ask", ASKED[0], "--store", first_run.store, "--out", tmp_path, "--min-confidence", 0
    )
    assert done.returncode == 0
    assert "90 minutes" in done.stdout
    assert any(f"kettle, page 1, text: {crop}" in done.stdout for crop in tmp_path.glob("images/*.png"))
    assert "onnxruntime" in modules
    assert modules.isdisjoint({"ray", "torch"})


def test_inspect_and_gc_describe_the_store(first_run, tmp_path):
    store = shutil.copytree(first_run.store, tmp_path / "store")
    assert re.search(
        r"\nempty +0 .* the file is empty\nkettle +2 ", command("inspect", "--store", store).stdout
    )
    assert command("gc", "--store", store, "--purge", "kettle", "--dry-run").stdout.startswith(
        "Would delete 5 "
    )


@pytest.mark.parametrize(("page", "status"), [(1, 0), (2, 1)])
def test_fail_under_sets_the_status(first_run, tmp_path, page, status):
    gold = tmp_path / "gold.jsonl"
    gold.write_text(json.dumps({"id": "q0", "question": ASKED[0], "manual": "kettle", "pages": [page]}))
    (answers := tmp_path / "a.jsonl").write_text(json.dumps(records(first_run.out / "answers.jsonl")[0]))
    done = command(
        *("evaluate", gold, "--store", first_run.store, "--out", tmp_path / "out"),
        *("--answers", answers, "--fail-under", "page_recall@1=50"),
    )
    assert (done.returncode, "page_recall@1" in done.stderr) == (status, bool(status))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("index missing --store new", "missing: no such folder or file"),
        ("index {root}/manuals --store new --model huge", "unknown model 'huge'"),
        ("index {root}/manuals --store {root}/manuals", "holds other files"),
        ("index s3://key:secret@bucket --store new", "credentials go in the environment"),
        ("answer {root}/q.jsonl --store . --out new", "is not a store"),
        ("answer {root}/q.jsonl --store {root}/out.store --out new --snapshot 9", "no snapshot 9"),
        ("answer {root}/q.jsonl --store {root}/out.store --out {root}/q.jsonl", "Not a directory"),
        ("run {root}/manuals {root}/q.jsonl --out new --baseline .", "holds no answers.jsonl"),
        ("run {root}/manuals {root}/q.jsonl --out new --workers 0", "at least 1"),
        ("ask Why? --store {root}/out.store --manual empty", "could not be indexed: the file is empty"),
    ],
)
def test_a_refusal_is_one_line_and_status_2(first_run, tmp_path, line, cause):
    done = command(*(word.format(root=first_run.out.parent) for word in line.split()), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert re.fullmatch(f"error: .*{re.escape(cause)}.*\n", done.stderr)
    assert "secret" not in done.stderr.replace(str(tmp_path), "")
    assert not list(tmp_path.iterdir())
