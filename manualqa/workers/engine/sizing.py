"""How many actors a cluster's resources are worth."""

import math
from collections.abc import Sequence

from manualqa.infra.machine import NodeSize

# Parsers asked of an autoscaler for each GPU.
CPUS_PER_GPU = 8
# A small model's actor spends most of its time in Python, so one alone leaves a GPU idle.
MAX_ACTORS_PER_GPU, CPUS_PER_GPU_ACTOR = 4, 4
# What an actor needs with a model that quotes, and with a decoder or a writer.
LIGHT_ACTOR_BYTES, HEAVY_ACTOR_BYTES = 1024**3, 2 * 1024**3
# Left to the driver and Ray's services on an embedded Ray.
DRIVER_BYTES = 1024**3


def cpu_actors(nodes: Sequence[NodeSize], is_light: bool) -> int:
    """One for each CPU that has the memory for it, and at least one, which an autoscaler can act on."""
    needed = LIGHT_ACTOR_BYTES if is_light else HEAVY_ACTOR_BYTES
    return max(1, sum(min(node.cpus, max(1, node.memory_bytes // needed)) for node in nodes))


def gpu_actors(cpus: int, gpus: int, wanted: int | None, is_light: bool, can_grow: bool) -> tuple[int, float]:
    """How many model actors, and each one's share of a GPU."""
    gpus, each = max(1, gpus), 1
    if wanted:
        # Where a cluster can grow, more workers than GPUs are a request to its autoscaler.
        each = 1 if can_grow else math.ceil(wanted / gpus)
    elif is_light:
        each = min(MAX_ACTORS_PER_GPU, max(1, cpus // gpus // CPUS_PER_GPU_ACTOR))
    # Ray counts in ten-thousandths.
    return wanted or each * gpus, math.floor(1e4 / each) / 1e4


def cpu_ranks(node_cpus: Sequence[int], wanted: int | None) -> tuple[int, int]:
    """How many training workers, by default one a node, and the CPUs of each."""
    nodes = node_cpus or [1]
    ranks = wanted or len(nodes)
    return ranks, max(1, min(nodes) // math.ceil(ranks / len(nodes)))
