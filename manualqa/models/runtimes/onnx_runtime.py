"""The fast CPU path: int8 graphs on ONNX Runtime, exported once per machine. Imports no torch."""

import json
import logging
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from filelock import FileLock
from numpy.typing import NDArray

from manualqa.infra.cache import cache_entry
from manualqa.infra.devices import int8_products_saturate
from manualqa.models.hub import appearance_width
from manualqa.models.trained_folder import read_weights
from manualqa.models.ura.inputs import input_arrays
from manualqa.models.ura.tokens import TokenSequence
from manualqa.schemas.errors import ExportFailed, ManualQAError
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.models import UraConfig

log = logging.getLogger("manualqa")

# Raise it when the exported graphs change.
EXPORT_VERSION = 3


def exported_graphs(config: UraConfig) -> Path:
    joint = config.cross_encoder and asdict(config.cross_encoder), config.joint_tokens
    weights = config.encoder_fingerprint, config.trained and config.trained.weights
    name = fingerprint(EXPORT_VERSION, weights, _tasks(config), joint, int8_products_saturate())
    folder = cache_entry("graphs", name)
    if not folder.exists():
        with FileLock(folder.with_suffix(".lock")):
            if folder.with_suffix(".failed").exists():
                raise ExportFailed(folder.with_suffix(".failed").read_text(encoding="utf-8"))
            if not folder.exists():
                _export(config, folder)
    return folder


def _tasks(config: UraConfig) -> list[str]:
    tasks = ["represent", config.reranks_by] if config.reranks_by else ["represent"]
    return [*tasks, "represent_for_search"] if config.has_reader else tasks


def _export(config: UraConfig, folder: Path) -> None:
    if config.trained:
        read_weights(config.trained)  # a damaged file is named here, not in the exporter's traceback
    log.info("preparing %s for this processor, once", config.name)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "graphs")
        draft.mkdir()
        # Its own process, which takes torch's memory and the exporter's chatter with it.
        program = [
            sys.executable,
            "-P",
            "-m",
            "manualqa.models.runtimes.onnx_export",
            json.dumps(config.to_json()),
        ]
        weights = config.trained.location if config.trained else ""
        done = subprocess.run(
            [*program, weights, str(draft), *_tasks(config)], capture_output=True, text=True
        )
        if done.returncode:
            advice = f"cannot export {config.name} to ONNX; --engine torch needs no export"
            # Or each process would try again. An exporter that was killed may do better next time.
            if not config.is_calibrated and done.returncode > 0:
                folder.with_suffix(".failed").write_text(advice, encoding="utf-8")
            raise ExportFailed(f"{advice}\n{done.stderr[-1000:]}")
        draft.rename(folder)


class OnnxRuntime:
    """One sequence a call: dynamic int8 takes its scales from the whole input, neighbours included."""

    def __init__(self, config: UraConfig, threads: int) -> None:
        self._folder, self._threads = exported_graphs(config), threads
        self._config, self._appearance_width = config, appearance_width(config)
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}

    def encode(self, sequences: Sequence[TokenSequence]) -> list[NDArray[np.float32]]:
        return [vectors for vectors, _, _ in self._run("represent", sequences)]

    def encode_for_search(self, sequences: Sequence[TokenSequence]) -> list[NDArray[np.float32]]:
        return [vectors for (vectors,) in self._run("represent_for_search", sequences)]

    def digest(
        self, sequences: Sequence[TokenSequence]
    ) -> list[tuple[NDArray[np.uint8], NDArray[np.float32]]]:
        return [(signs, total) for _, signs, total in self._run("represent", sequences)]

    def relevance(self, sequences: Sequence[TokenSequence]) -> list[float]:
        return [float(logit) for (logit,) in self._run("relevance", sequences)]

    def select(self, sequences: Sequence[TokenSequence]) -> list[NDArray[np.float32]]:
        return [logits for (logits,) in self._run("select", sequences)]

    def read(
        self, sequences: Sequence[TokenSequence], beams: int, tokens: range
    ) -> list[tuple[NDArray[np.float32], list[int]]]:
        raise ManualQAError("--engine onnx cannot run a decoder; choose --engine torch or deepspeed")

    def _run(self, task: str, sequences: Sequence[TokenSequence]) -> Iterator[list[Any]]:
        for sequence in sequences:
            arrays = input_arrays([sequence], self._config, self._appearance_width)
            yield self._session(task).run(None, arrays)

    def _session(self, task: str) -> onnxruntime.InferenceSession:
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
        return self._sessions[task]
