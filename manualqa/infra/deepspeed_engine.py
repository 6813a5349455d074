"""DeepSpeed's inference engine around a torch module."""

import logging
import os
import sys
import warnings
from contextlib import redirect_stdout
from types import ModuleType

import torch


def import_deepspeed(device: str) -> ModuleType:
    # Read once, at import: left alone, DeepSpeed takes a GPU even when the CPU was asked for.
    os.environ["DS_ACCELERATOR"] = device
    # It logs to the stdout that it finds at import, and stdout is for the run summary.
    with warnings.catch_warnings(action="ignore"), redirect_stdout(sys.stderr):
        import deepspeed
    logging.getLogger("DeepSpeed").setLevel(logging.ERROR)
    module: ModuleType = deepspeed
    return module


def inference_engine(module: torch.nn.Module, device: str, dtype: torch.dtype) -> torch.nn.Module:
    # No kernel injection: T5 has no policy, and the kernels compile only where nvcc is installed.
    engine: torch.nn.Module = import_deepspeed(device).init_inference(
        module, dtype=dtype, replace_with_kernel_inject=False
    )
    return engine
