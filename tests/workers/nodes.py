"""A program that runs a Ray cluster on loopback, and obeys one JSON line at a time."""

import json
import os
import sys
import time
from pathlib import Path
from unittest.mock import patch

import ray
from ray.cluster_utils import Cluster

from manualqa.models.presets import find_model
from manualqa.workers.engine.executor import Compute, Executor
from manualqa.workers.engine.tasks import ModelTask

SMALL = {"object_store_memory": 100 * 1024**2, "include_dashboard": False}
# So that a dead node is noticed in a second.
WATCHFUL = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 200}


class Idle(ModelTask):
    stage = "idle"

    def run(self):
        pass


def resources_held_by_a_model_actor(address):
    with Executor.open(Compute(address)) as joined:
        device = joined.start(find_model("mini")).device
        joined.run_one(Idle())
        for _ in range(200):
            total, free = ray.cluster_resources(), ray.available_resources()
            held = {name: total.get(name, 0) - free.get(name, 0) for name in ("CPU", "GPU")}
            if any(held.values()):
                break
            time.sleep(0.05)
    return {"device": device, **held}


def start_head():
    """A stock head asks cloud metadata addresses, unless its home folder holds a cluster's config."""
    home = Path(os.environ["RAY_TMPDIR"], "home")
    home.mkdir()
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    with patch.dict(os.environ, HOME=str(home)):
        return Cluster(
            initialize_head=True, head_node_args={"num_cpus": 0, "_system_config": WATCHFUL, **SMALL}
        )


def main():
    cluster = start_head()
    print(json.dumps(cluster.address), flush=True)
    for line in sys.stdin:
        order = json.loads(line)
        if "add" in order:
            node = cluster.add_node(**order["add"], **SMALL)
            reply = node.all_processes["raylet"][0].process.pid
        else:
            reply = resources_held_by_a_model_actor(cluster.address)
        print(json.dumps(reply), flush=True)
    cluster.shutdown()


if __name__ == "__main__":
    main()
