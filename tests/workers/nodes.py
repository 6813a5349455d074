"""A program that runs a Ray cluster on loopback, and obeys one JSON line at a time.

With the argument `autoscaled`, Ray's own autoscaler adds the nodes, as processes of this machine.
"""

import json
import os
import sys
import time
from pathlib import Path
from unittest.mock import patch

import ray
from ray.autoscaler._private.fake_multi_node import node_provider as fake
from ray.cluster_utils import Cluster

from manualqa.models.presets import find_model
from manualqa.schemas.settings import RuntimeOptions
from manualqa.workers.engine.executor import Compute, Executor
from manualqa.workers.engine.tasks import ModelTask
from tests.infra.processes import free_port

SMALL = {"object_store_memory": 100 * 1024**2, "include_dashboard": False}
# So that a dead node is noticed in a second.
WATCHFUL = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 200}


class Idle(ModelTask):
    stage = "idle"

    def run(self):
        pass


def resources_held_by_a_model_actor(address, device):
    with Executor.open(Compute(address, runtime=RuntimeOptions(device))) as joined:
        device = joined.start(find_model("mini")).device
        joined.run_one(Idle())
        for _ in range(200):
            total, free = ray.cluster_resources(), ray.available_resources()
            held = {name: total.get(name, 0) - free.get(name, 0) for name in ("CPU", "GPU")}
            if any(held.values()):
                break
            time.sleep(0.05)
    return {"device": device, **held}


def autoscaling(folder):
    """The head's environment and arguments. Ray's AutoscalingCluster would run `ray stop` on the machine."""
    port, store = free_port(), {"object_store_memory": SMALL["object_store_memory"]}
    kinds = {"cpu": {"CPU": 2, **store}, "gpu": {"CPU": 0, "GPU": 1, **store}}
    config = {
        "cluster_name": "test",
        "max_workers": 2,
        "provider": {
            "type": "external",
            "module": f"{fake.__name__}.FakeMultiNodeProvider",
            "gcs_address": f"127.0.0.1:{port}",
            "use_node_id_as_ip": True,
            "disable_node_updaters": True,
            "disable_launch_config_check": True,
            "launch_multiple": True,
        },
        "head_node_type": fake.FAKE_HEAD_NODE_TYPE,
        "available_node_types": {
            fake.FAKE_HEAD_NODE_TYPE: {"resources": {"CPU": 0}, "node_config": {}, "max_workers": 0},
            **{name: {"resources": has, "node_config": {}, "max_workers": 1} for name, has in kinds.items()},
        },
        "auth": {},
        "file_mounts": {},
        "cluster_synced_files": [],
        **{f"{node}_commands": [] for node in ("setup", "head_setup", "worker_setup")},
        **{f"{node}_start_ray_commands": [] for node in ("head", "worker")},
    }
    (folder / "cluster.json").write_text(json.dumps(config))
    environment = {
        "RAY_FAKE_CLUSTER": "1",
        "RAY_enable_autoscaler_v2": "1",
        "AUTOSCALER_UPDATE_INTERVAL_S": "1",
        "RAY_CLOUD_INSTANCE_ID": fake.FAKE_HEAD_NODE_ID,
        "RAY_OVERRIDE_NODE_ID_FOR_TESTING": fake.FAKE_HEAD_NODE_ID,
        # Its nodes inherit the head's home folder, and need the models in ours.
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"),
    }
    return environment, {"gcs_server_port": port, "autoscaling_config": str(folder / "cluster.json")}


def start_head(autoscaled):
    """A stock head asks cloud metadata addresses, unless its home folder holds a cluster's config."""
    home = Path(os.environ["RAY_TMPDIR"], "home")
    home.mkdir()
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    environment, arguments = autoscaling(home) if autoscaled else ({}, {"_system_config": WATCHFUL})
    with patch.dict(os.environ, HOME=str(home), **environment):
        return Cluster(initialize_head=True, head_node_args={"num_cpus": 0, **arguments, **SMALL})


def main():
    cluster = start_head("autoscaled" in sys.argv)
    print(json.dumps(cluster.address), flush=True)
    for line in sys.stdin:
        order = json.loads(line)
        if "add" in order:
            node = cluster.add_node(**order["add"], **SMALL)
            reply = node.all_processes["raylet"][0].process.pid
        else:
            reply = resources_held_by_a_model_actor(cluster.address, order["held_on"])
        print(json.dumps(reply), flush=True)
    cluster.shutdown()


if __name__ == "__main__":
    main()
