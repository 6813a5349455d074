"""The Ray that a command starts for itself."""

import ipaddress
import json
import os
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from tests.infra.processes import (
    actors_below,
    command,
    finished,
    free_port,
    started,
    wait_for_end,
    wait_until,
)
from tests.pipelines.corpus import write_hanging_manual, write_manual


@contextmanager
def stuck_run(folder):
    """A run with an actor inside MuPDF, and all of its processes."""
    write_hanging_manual(folder / "stuck.pdf")
    # The product has to keep Ray on loopback unaided.
    unaided = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": None}
    with started("index", folder / "stuck.pdf", "--store", folder / "store", env=unaided) as driver:
        actor = wait_until(
            lambda: any(folder.glob("store/pdfs/*.pdf")) and actors_below(driver.pid), "the manual is copied"
        )[0]
        busy = actor.cpu_times().user + 0.3
        wait_until(lambda: actor.cpu_times().user > busy, "the parser is at work")
        yield driver, [psutil.Process(driver.pid), *psutil.Process(driver.pid).children(recursive=True)]


def test_it_listens_on_loopback_wants_its_token_and_ends_with_ctrl_c(tmp_path):
    with stuck_run(tmp_path) as (driver, processes):
        listening = {
            (process.name(), connection.laddr.ip, connection.laddr.port)
            for process in processes
            for connection in process.net_connections()
            if connection.status == psutil.CONN_LISTEN
        }
        assert all(ipaddress.ip_address(ip.removeprefix("::ffff:")).is_loopback for _, ip, _ in listening)
        [head] = [process for process in processes if process.name() == "gcs_server"]
        assert head.environ()["RAY_USAGE_STATS_ENABLED"] == "0"

        [port] = [port for name, _, port in listening if name == "gcs_server"]
        stranger = command(
            *("index", write_manual(tmp_path / "m.pdf"), "--store", tmp_path / "other"),
            *("--address", f"127.0.0.1:{port}"),
            env={"RAY_AUTH_TOKEN": "not-this-clusters-token"},
        )
        assert stranger.returncode == 2
        assert "token" in stranger.stderr

        os.killpg(driver.pid, signal.SIGINT)
        done = finished(driver)
    assert (done.returncode, done.stdout) == (130, "")
    assert "Traceback" not in done.stderr
    wait_for_end(processes)


def test_a_schedulers_sigterm_ends_every_process(tmp_path):
    with stuck_run(tmp_path) as (driver, processes):
        driver.terminate()
        assert finished(driver).returncode == 130
    wait_for_end(processes)


def test_ctrl_c_while_ray_starts_ends_every_process(tmp_path):
    with started("index", write_manual(tmp_path / "m.pdf"), "--store", tmp_path / "store") as driver:
        root = psutil.Process(driver.pid)
        wait_until(
            lambda: len(root.children(recursive=True)) > len(root.children()) > 1, "agents are starting"
        )
        processes = root.children(recursive=True)
        os.killpg(driver.pid, signal.SIGINT)
        assert finished(driver).returncode == 130
    wait_for_end(processes)


def test_no_room_for_ray_is_said_plainly(tmp_path):
    done = command(
        *("index", write_manual(tmp_path / "m.pdf"), "--store", tmp_path / "store"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**7, 10**7)),
    )
    assert done.returncode == 2
    assert done.stderr.startswith("error: Ray did not start")


@pytest.mark.parametrize(
    ("address", "cause"), [("127.0.0.1:{}", "refused"), ("ray://127.0.0.1:{}", "HOST:PORT")]
)
def test_an_address_without_a_cluster_is_refused(tmp_path, address, cause):
    manual, address = write_manual(tmp_path / "m.pdf"), address.format(free_port())
    done = command("index", manual, "--store", tmp_path / "store", "--address", address)
    assert done.returncode == 2
    assert done.stderr.startswith(f"error: cannot join the Ray cluster at {address}")
    assert cause in done.stderr


ASK_AN_ACTOR = """
import json, os, ray
from manualqa.workers.engine.executor import Compute, Executor
from manualqa.workers.engine.tasks import Task

class Describe(Task):
    stage = "describe"
    def run(self):
        return {"niceness": os.nice(0), "folder": os.getcwd()}

os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
with Executor.open(Compute()) as executor:
    facts = {"actors": executor.model_workers, **executor.run_one(Describe())}
    print(json.dumps({"has_logs": bool(os.listdir(os.environ["TMPDIR"] + "/ray")), **facts}))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs CPU affinity")
def test_it_runs_under_uv_on_one_cpu_with_a_long_tmpdir_at_the_callers_priority(tmp_path):
    scratch = tmp_path / ("long" * 30)
    scratch.mkdir()
    # Ray looks for an ancestor whose command line starts with `uv run`. Here it is a shell with a script.
    (tmp_path / "run").write_text('"$@"; exit $?')
    done = subprocess.run(
        ["uv", "run", sys.executable, "-c", ASK_AN_ACTOR],
        executable="sh",
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    expected = {"actors": 1, "niceness": os.nice(0), "folder": str(tmp_path), "has_logs": True}
    assert json.loads(done.stdout) == expected
