"""The fast CPU path: int8 graphs on ONNX Runtime, exported once per machine. Imports no torch."""

import json
import logging
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from filelock import FileLock
from numpy.typing import NDArray

from manualqa.infra.cache import cache_folder
from manualqa.infra.devices import int8_products_saturate
from manualqa.models.tokens import TokenSequence
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.models import UraConfig

log = logging.getLogger("manualqa")

# Raise it when the exported graphs change.
EXPORT_VERSION = 1


def exported_graphs(config: UraConfig) -> Path:
    name = fingerprint(EXPORT_VERSION, asdict(config), int8_products_saturate())
    folder = cache_folder("graphs") / name
    if not folder.exists():
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():
                _export(config, folder)
    return folder


def _export(config: UraConfig, folder: Path) -> None:
    log.info("preparing %s for this processor, once", config.name)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "graphs")
        draft.mkdir()
        # Its own process, which takes torch's memory and the exporter's chatter with it.
        program = [sys.executable, "-P", "-m", "manualqa.models.onnx_export", json.dumps(asdict(config))]
        done = subprocess.run([*program, str(draft), "encode", "relevance"], capture_output=True, text=True)
        if done.returncode:
            raise ManualQAError(
                f"cannot export {config.name} to ONNX; --engine torch needs no export\n{done.stderr[-1000:]}"
            )
        draft.rename(folder)


class OnnxRuntime:
    """One sequence a call: dynamic int8 takes its scales from the whole input, neighbours included."""

    def __init__(self, config: UraConfig, threads: int) -> None:
        self._folder, self._threads = exported_graphs(config), threads
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}

    def encode(self, sequences: Sequence[TokenSequence]) -> list[NDArray[np.float32]]:
        return [self._run("encode", sequence) for sequence in sequences]

    def relevance(self, sequences: Sequence[TokenSequence]) -> list[float]:
        return [float(self._run("relevance", sequence)) for sequence in sequences]

    def read(self, sequences: Sequence[TokenSequence]) -> list[tuple[NDArray[np.float32], list[int]]]:
        raise ManualQAError("--engine onnx cannot run a decoder; choose --engine torch or deepspeed")

    def _run(self, task: str, sequence: TokenSequence) -> Any:
        if task not in self._sessions:
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads, options.log_severity_level = self._threads, 3
            self._sessions[task] = onnxruntime.InferenceSession(
                self._folder / f"{task}.onnx",
                options,
                providers=["CPUExecutionProvider"],
                # The fused kernel is slower than the addition and normalisation that it replaces.
                disabled_optimizers=["SkipLayerNormFusion"],
            )
        inputs = {"ids": sequence.ids[None], "segments": sequence.segments[None]}
        return self._sessions[task].run(None, inputs)[0]
