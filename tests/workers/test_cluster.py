"""Joining a cluster of several nodes, with everything on S3."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import ray

import manualqa
from manualqa import ManualQAError
from manualqa.infra.storage import open_folder
from manualqa.workers.engine.ray_actors import await_placement
from tests.infra.processes import actors_below, command, finished, started, wait_until
from tests.infra.s3_server import ACCESS_KEY, SECRET_KEY
from tests.pipelines.corpus import EXAMPLES, contents, numbered_questions, records, write_manual

# The head has a home folder of its own, so it cannot share the token in ours.
TOKEN = {"RAY_AUTH_TOKEN": secrets.token_hex()}


def kill_with_children(pid):
    for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.fixture
def nodes(request):
    """A head without CPUs, to which a test or the autoscaler adds nodes."""
    # Not tmp_path: the paths of Ray's sockets must be short.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        subprocess.Popen(
            [sys.executable, "-m", "tests.workers.nodes", getattr(request, "param", "fixed")],
            cwd=Path(__file__).parents[2],
            env=os.environ | TOKEN | {"RAY_TMPDIR": scratch, "RAY_num_prestart_python_workers": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as program,
    ):

        def order(**content):
            print(json.dumps(content), file=program.stdin, flush=True)
            return json.loads(program.stdout.readline())

        try:
            yield SimpleNamespace(
                address=json.loads(program.stdout.readline()),
                order=order,
                logs=Path(scratch),
                pid=program.pid,
            )
        finally:
            kill_with_children(program.pid)


def test_a_node_dies_in_mid_run_and_the_answers_are_the_same(example_store, bucket, nodes, tmp_path):
    questions = numbered_questions(tmp_path / "q.jsonl", 60)
    manualqa.answer(questions, example_store, tmp_path / "undisturbed")
    s3 = open_folder(bucket)
    s3.upload("q.jsonl", questions)
    for name, data in contents(EXAMPLES / "manuals").items():
        s3.write(f"manuals/{name}", data)

    _, doomed = (nodes.order(add={"num_cpus": 1}) for _ in range(2))
    arguments = "run", f"{bucket}/manuals", f"{bucket}/q.jsonl", "--out", f"{bucket}/out", "--json"
    with started(*arguments, "--address", nodes.address, env=TOKEN) as driver:
        wait_until(lambda: list(s3.walk("out/.manualqa/journal")) or driver.poll(), "a batch is finished")
        assert actors_below(doomed)
        kill_with_children(doomed)
        assert s3.info("out/run.json") is None
        done = finished(driver)
    assert done.returncode == 0, done.stderr
    assert all(line.startswith(("questions: ", "indexing ", "copying ")) for line in done.stderr.splitlines())
    s3.download("out/answers.jsonl", tmp_path / "answers.jsonl")
    assert records(tmp_path / "answers.jsonl") == records(tmp_path / "undisturbed/answers.jsonl")
    assert s3.info("out/" + records(tmp_path / "answers.jsonl")[0]["regions"][0]["image"])

    logs = b"".join(contents(nodes.logs).values()) + done.stdout.encode() + s3.read("out/run.json")
    stored = b"".join(s3.read(file.name) for file in s3.walk("out.store"))
    assert b"raylet" in logs
    for secret in (ACCESS_KEY, SECRET_KEY, "Ticket 7"):
        assert secret.encode() not in logs + stored

    again = json.loads(command(*arguments).stdout)
    assert (again["snapshot"], again["reused"], again["engine"]) == (1, 60, None)


def test_actors_ask_for_what_the_nodes_have(nodes, tmp_path):
    arguments = (
        "index",
        write_manual(tmp_path / "m.pdf"),
        "--store",
        tmp_path / "s",
        "--address",
        nodes.address,
    )
    done = command(*arguments, "--wait-seconds", 1, env=TOKEN)
    assert (done.returncode, "no CPU for a worker" in done.stderr) == (2, True), done.stderr
    nodes.order(add={"num_cpus": 1, "num_gpus": 1})
    assert nodes.order(held_on="auto") == {"device": "cuda", "CPU": 0, "GPU": 1}


@pytest.mark.parametrize("nodes", ["autoscaled"], indirect=True)
def test_a_ray_job_scales_an_empty_cluster_up_and_uses_all_of_the_new_node(nodes, tmp_path):
    # What Ray's job server gives a driver. No --address is needed there.
    job = TOKEN | {"RAY_ADDRESS": nodes.address, "RAY_JOB_CONFIG_JSON_ENV_VAR": "{}"}
    arguments = "run", EXAMPLES / "manuals", numbered_questions(tmp_path / "q.jsonl", 4), "--json"
    with started(*arguments, "--out", tmp_path / "out", env=job) as driver:
        # On a busy machine a node can take too long to start, and the autoscaler then starts another.
        wait_until(
            lambda: len(actors_below(nodes.pid)) == 2 or driver.poll() is not None,
            "both CPUs have an actor",
            patience=300,
        )
        assert driver.poll() is None, finished(driver).stderr
        done = finished(driver)
    assert done.returncode == 0, done.stderr
    summary = json.loads(done.stdout)
    assert (summary["manuals"], summary["computed"], summary["device"]) == (3, 4, "cpu")
    assert nodes.order(held_on="cuda") == {"device": "cuda", "CPU": 0, "GPU": 1}


def test_ranks_that_the_cluster_has_no_room_for_are_not_awaited_for_ever(shared_ray):
    group = ray.util.placement_group([{"GPU": 1}] * 1000)
    try:
        with pytest.raises(ManualQAError, match="no GPU for a worker"):
            await_placement(group, 0.1)
    finally:
        ray.util.remove_placement_group(group)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_path_that_workers_cannot_see_fails_with_the_cause(shared_ray, tmp_path):
    write_manual(tmp_path / "private/manuals/m.pdf")
    # A path through an open folder leads somewhere only in this process.
    handle = os.open(tmp_path / "private", os.O_RDONLY)
    try:
        with pytest.raises(ManualQAError, match=r"a worker cannot see /proc/self/fd/\d+/manuals"):
            manualqa.index(f"/proc/self/fd/{handle}/manuals", tmp_path / "store")
    finally:
        os.close(handle)
