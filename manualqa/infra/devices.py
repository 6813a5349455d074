"""What the processor at hand does well."""

import platform
import re
import warnings
from functools import cache
from pathlib import Path

from manualqa.infra.progress import log
from manualqa.schemas.errors import ManualQAError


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


def gpu_lacks_bf16() -> bool:
    """Cards before Ampere only emulate it, slowly and with no fused attention."""
    import torch

    return torch.cuda.is_available() and not torch.cuda.is_bf16_supported(including_emulation=False)


def int8_products_saturate() -> bool:
    """x86 without VNNI adds pairs of products in 16 bits, which full-range weights overflow."""
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return is_x86 and _processor_flags().isdisjoint({"avx512_vnni", "avx_vnni"})


def gpu_fault() -> str | None:
    """Why torch cannot run on this process's GPU, or None if it can. It takes none of the GPU's memory."""
    import torch

    if not torch.backends.cuda.is_built():
        return f"torch {torch.__version__} is a build for CPUs only"
    try:
        with warnings.catch_warnings(action="ignore"):
            major, minor = torch.cuda.get_device_capability()
    except RuntimeError as error:
        return f"CUDA {torch.version.cuda} did not start: {str(error).splitlines()[0]}"
    builds = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    # Compiled kernels (sm) run on later cards of their own generation, and PTX (compute) on every later card.
    usable = any(
        (int(generation), int(revision)) <= (major, minor) and (kind == "compute" or int(generation) == major)
        for kind, generation, revision in builds
    )
    if builds and not usable:
        card = torch.cuda.get_device_name()
        return f"torch {torch.__version__} has no kernels for the {card} (capability {major}.{minor})"
    return None


def smallest_gpu_bytes() -> int:
    import torch

    cards = map(torch.cuda.get_device_properties, range(torch.cuda.device_count()))
    return min((int(card.total_memory) for card in cards), default=0)


def uses_local_gpu(is_present: bool, is_demanded: bool) -> bool:
    """A GPU that torch cannot use gets a warning, or an error if the user asked for it."""
    fault = gpu_fault() if is_present else "none was found"
    if fault and is_demanded:
        raise ManualQAError(f"--device cuda: this machine has no GPU that torch can use: {fault}")
    if fault and is_present:
        log.warning("running on the CPUs, because torch cannot use this machine's GPU: %s", fault)
    return not fault
