"""The deployment files, as far as they can be checked without a cloud."""

import json
import shlex
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import jsonschema
import yaml
from typer.main import get_command

from manualqa.cli.app import COMMANDS, build_app

ROOT = Path(__file__).parents[2]
CLUSTER = yaml.safe_load((ROOT / "ray_cluster.yaml").read_text())
JOB = yaml.safe_load((ROOT / "deploy/kuberay_job.yaml").read_text())["spec"]


def test_the_cluster_fits_rays_schema_and_scales_cpus_and_gpus_from_zero():
    jsonschema.validate(CLUSTER, json.loads((files("ray") / "autoscaler/ray-schema.json").read_text()))
    workers = [
        kind for name, kind in CLUSTER["available_node_types"].items() if name != CLUSTER["head_node_type"]
    ]
    assert {"GPU" in kind["resources"] for kind in workers} == {True, False}
    assert all(kind["min_workers"] == 0 < kind["max_workers"] for kind in workers)


def test_the_clusters_containers_see_their_gpus():
    options = shlex.split(" ".join(CLUSTER["docker"]["run_options"]))
    assert options == ["-e", "NVIDIA_VISIBLE_DEVICES=all", "-e", "NVIDIA_DRIVER_CAPABILITIES=compute,utility"]


def test_the_cluster_opens_no_port_to_the_world():
    # For a node type that names no group, Ray makes one with SSH open to every address.
    assert all(kind["node_config"]["SecurityGroupIds"] for kind in CLUSTER["available_node_types"].values())
    assert CLUSTER["provider"]["use_internal_ips"]
    assert CLUSTER["auth_mode"] == "token"
    assert "0.0.0.0" not in json.dumps(CLUSTER)


def test_the_kuberay_job_is_a_valid_command_on_the_tested_ray():
    program, name, *arguments = shlex.split(JOB["entrypoint"])
    context = get_command(build_app(list(COMMANDS))).commands[name].make_context(name, arguments)
    assert (program, context.params["address"]) == ("manualqa", "auto")
    # No GPU is up when the job starts, so `auto` would take the CPUs.
    assert context.params["device"] == "cuda"
    cluster = JOB["rayClusterSpec"]
    assert f"ray=={cluster['rayVersion']}\n" in (ROOT / "constraints.txt").read_text()
    assert cluster["authOptions"] == {"mode": "token"}
    groups = cluster["headGroupSpec"], *cluster["workerGroupSpecs"]
    images = {container["image"] for group in groups for container in group["template"]["spec"]["containers"]}
    assert images == {CLUSTER["docker"]["image"]}
    assert CLUSTER["docker"]["image"].endswith(f":{version('manualqa')}")
