"""What the processor at hand does well."""

import platform
from functools import cache
from pathlib import Path


@cache
def _processor_flags() -> frozenset[str]:
    description = Path("/proc/cpuinfo")
    if not description.exists():
        return frozenset()
    with description.open() as lines:
        flags = next((line for line in lines if line.startswith(("flags", "Features"))), "")
    return frozenset(flags.split())


def has_native_bf16() -> bool:
    return not _processor_flags().isdisjoint({"avx512_bf16", "amx_bf16", "bf16"})


def int8_products_saturate() -> bool:
    """x86 without VNNI adds pairs of products in 16 bits, which full-range weights overflow."""
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return is_x86 and _processor_flags().isdisjoint({"avx512_vnni", "avx_vnni"})


def torch_sees_cuda() -> bool:
    import torch

    return torch.cuda.is_available()
