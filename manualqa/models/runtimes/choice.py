"""Which runtime runs a model, and what each of them offers."""

import os
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from manualqa.infra.devices import gpu_fault, gpu_lacks_bf16, has_native_bf16
from manualqa.models.hub import backbone_file, backbone_folder
from manualqa.models.presets import with_shipped_reader
from manualqa.models.ura.tokens import TokenSequence
from manualqa.schemas.errors import ExportFailed, ManualQAError
from manualqa.schemas.models import UraConfig
from manualqa.schemas.settings import RuntimeOptions


class Runtime(Protocol):
    """The tasks of `Ura`, on unpadded sequences, with results in the order given."""

    def encode(self, sequences: Sequence[TokenSequence]) -> list[NDArray[np.float32]]: ...

    def encode_for_search(self, sequences: Sequence[TokenSequence]) -> list[NDArray[np.float32]]: ...

    def digest(
        self, sequences: Sequence[TokenSequence]
    ) -> list[tuple[NDArray[np.uint8], NDArray[np.float32]]]: ...

    def relevance(self, sequences: Sequence[TokenSequence]) -> list[float]: ...

    def select(self, sequences: Sequence[TokenSequence]) -> list[NDArray[np.float32]]: ...

    def read(
        self, sequences: Sequence[TokenSequence], beams: int, tokens: range
    ) -> list[tuple[NDArray[np.float32], list[int]]]: ...


def resolve_runtime(config: UraConfig, options: RuntimeOptions) -> RuntimeOptions:
    """Replace each "auto" with the fastest choice for this machine. The device is the CPU unless named."""
    on_gpu = options.device == "cuda"
    exportable = not config.has_decoder
    if options.engine == "onnx" or options.precision == "int8":
        if not exportable:
            raise ManualQAError(f"{config.name} has a decoder, which int8 on ONNX Runtime cannot run")
        return RuntimeOptions("cpu", "onnx", "int8")
    if exportable and not on_gpu and options.engine == options.precision == "auto":
        return RuntimeOptions("cpu", "onnx", "int8")
    return resolve_torch_runtime(options)


def resolve_torch_runtime(options: RuntimeOptions) -> RuntimeOptions:
    on_gpu, engine, precision = options.device == "cuda", options.engine, options.precision
    if engine in ("auto", "onnx"):
        engine = "deepspeed" if on_gpu else "torch"
    if precision in ("auto", "int8"):
        is_native = not gpu_lacks_bf16() if on_gpu else has_native_bf16()
        precision = "bf16" if is_native else "fp32"
    return RuntimeOptions("cuda" if on_gpu else "cpu", engine, precision)


def prepare_runtime(config: UraConfig, options: RuntimeOptions) -> RuntimeOptions:
    """Resolve and fetch. Unless ONNX was asked for, a model of the user's that does not export gets torch."""
    resolved = resolve_runtime(config, options)
    try:
        fetch_model(config, resolved)
    except ExportFailed:
        if config.is_calibrated or not options.engine == options.precision == "auto":
            raise
        return resolve_torch_runtime(options)
    return resolved


def fetch_model(config: UraConfig, resolved: RuntimeOptions) -> None:
    """Get all that the runtime needs into this machine's caches."""
    for backbone in filter(None, (config.encoder, config.cross_encoder)):
        backbone_folder(backbone)
        backbone_file(backbone, "tokenizer.json")
    if config.vision:
        backbone_folder(config.vision)
    if resolved.engine == "onnx":
        from manualqa.models.runtimes.onnx_runtime import exported_graphs

        exported_graphs(with_shipped_reader(config))


def load_runtime(config: UraConfig, resolved: RuntimeOptions) -> Runtime:
    """`resolved` is from `prepare_runtime`."""
    if resolved.engine == "onnx":
        from manualqa.models.runtimes.onnx_runtime import OnnxRuntime

        # Ray sets this to an actor's CPUs, and torch obeys it unasked. Zero means every core.
        return OnnxRuntime(config, threads=int(os.environ.get("OMP_NUM_THREADS", "0")))
    if resolved.device == "cuda" and (fault := gpu_fault()):
        raise ManualQAError(f"torch cannot use a GPU here, so mend that or pass --device cpu: {fault}")
    from manualqa.models.runtimes.torch_runtime import TorchRuntime

    return TorchRuntime(config, resolved)
