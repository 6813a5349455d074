"""How many actors a cluster's resources are worth."""

import math
from collections.abc import Sequence

from manualqa.infra.machine import NodeSize

# Parsers asked of an autoscaler for each GPU.
CPUS_PER_GPU = 8
# A small model's actor spends most of its time in Python, so one alone leaves a GPU idle.
# These are for a GPU of unknown size.
MAX_ACTORS_PER_GPU, CPUS_PER_GPU_ACTOR = 4, 4
# On a known one, the rate has been seen to grow up to this many. Each is given so much of both memories.
MAX_ACTORS_PER_KNOWN_GPU, GPU_ACTOR_BYTES = 16, 4 * 1024**3
# What an actor needs with a model that quotes, and with a decoder or a writer.
LIGHT_ACTOR_BYTES, HEAVY_ACTOR_BYTES = 1024**3, 2 * 1024**3
# Left to the driver and Ray's services on an embedded Ray.
DRIVER_BYTES = 1024**3


def cpu_actors(nodes: Sequence[NodeSize], is_light: bool) -> int:
    """One for each CPU that has the memory for it, and at least one, which an autoscaler can act on."""
    needed = LIGHT_ACTOR_BYTES if is_light else HEAVY_ACTOR_BYTES
    return max(1, sum(min(node.cpus, max(1, node.memory_bytes // needed)) for node in nodes))


def gpu_room(node: NodeSize, gpu_bytes: int) -> int:
    """How many light actors each of this node's GPUs can take: one for each CPU, as far as memory allows."""
    gpus = max(1, node.gpus)
    beside_parsers = (node.memory_bytes - node.cpus * LIGHT_ACTOR_BYTES) // gpus
    return min(MAX_ACTORS_PER_KNOWN_GPU, node.cpus // gpus, min(gpu_bytes, beside_parsers) // GPU_ACTOR_BYTES)


def gpu_actors(
    cpus: int, gpus: int, wanted: int | None, is_light: bool, can_grow: bool, room: int = 0
) -> tuple[int, float]:
    """How many model actors, and each one's share of a GPU. `room` is from `gpu_room`, if that is known."""
    gpus, each = max(1, gpus), 1
    if wanted:
        # Where a cluster can grow, more workers than GPUs are a request to its autoscaler.
        each = 1 if can_grow else math.ceil(wanted / gpus)
    elif is_light:
        each = max(1, room, min(MAX_ACTORS_PER_GPU, cpus // gpus // CPUS_PER_GPU_ACTOR))
    # Ray counts in ten-thousandths.
    return wanted or each * gpus, math.floor(1e4 / each) / 1e4


def cpu_ranks(node_cpus: Sequence[int], wanted: int | None) -> tuple[int, int]:
    """How many training workers, by default one a node, and the CPUs of each."""
    nodes = node_cpus or [1]
    ranks = wanted or len(nodes)
    return ranks, max(1, min(nodes) // math.ceil(ranks / len(nodes)))
