"""DeepSpeed's engines around a torch module."""

import logging
import os
import sys
import warnings
from contextlib import redirect_stdout
from types import ModuleType
from typing import Any

import torch


def import_deepspeed(device: str) -> ModuleType:
    # Read once, at import: left alone, DeepSpeed takes a GPU even when the CPU was asked for.
    os.environ["DS_ACCELERATOR"] = device
    # It logs to the stdout that it finds at import, and stdout is for the run summary.
    with warnings.catch_warnings(action="ignore"), redirect_stdout(sys.stderr):
        import deepspeed
    logging.getLogger("DeepSpeed").setLevel(logging.ERROR)
    # Otherwise the first process group on a CPU compiles this operator, which needs a compiler and a minute.
    deepspeed.ops.__compatible_ops__["deepspeed_shm_comm"] = False
    module: ModuleType = deepspeed
    return module


def inference_engine(module: torch.nn.Module, device: str, dtype: torch.dtype, ranks: int) -> torch.nn.Module:
    """With several ranks, each keeps its share of every layer. They must have joined a process group."""
    # No kernel injection: T5 has no policy, and the kernels compile only where nvcc is installed.
    engine: torch.nn.Module = import_deepspeed(device).init_inference(
        module, dtype=dtype, replace_with_kernel_inject=False, tensor_parallel={"tp_size": ranks}
    )
    return engine


def training_engine(
    module: torch.nn.Module, optimizer: torch.optim.Optimizer, device: str, bf16: bool, accumulation: int
) -> Any:
    """ZeRO stage 2: the ranks share out the optimiser's state and the gradients."""
    trained = sum(parameter.numel() for parameter in module.parameters() if parameter.requires_grad)
    config = {
        # DeepSpeed asks for it, and uses it only to count samples.
        "train_micro_batch_size_per_gpu": 1,
        "gradient_accumulation_steps": accumulation,
        "gradient_clipping": 1.0,
        "bf16": {"enabled": bf16},
        # The default bucket takes a gigabyte, however small the model.
        "zero_optimization": {"stage": 2, "reduce_bucket_size": min(trained + 64, 200_000_000)},
    }
    # It imports parts of torch that are deprecated.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return import_deepspeed(device).initialize(model=module, optimizer=optimizer, config=config)[0]
