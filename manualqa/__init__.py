"""Batch question answering over PDF product manuals. Each command is a function of the same name."""

import importlib
import os
from typing import TYPE_CHECKING

from manualqa.schemas.errors import ManualQAError

# ONNX Runtime reports to Microsoft unless this is set before its first import, which PyMuPDF may trigger.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

__all__ = [
    "ManualQAError",
    "answer",
    "ask",
    "evaluate",
    "export",
    "faq",
    "fetch",
    "gc",
    "index",
    "inspect",
    "open",
    "review",
    "run",
    "search",
    "train",
]

if TYPE_CHECKING:
    from manualqa.pipelines.answer import answer
    from manualqa.pipelines.ask import ask
    from manualqa.pipelines.evaluate import evaluate
    from manualqa.pipelines.export import export
    from manualqa.pipelines.faq import faq
    from manualqa.pipelines.fetch import fetch
    from manualqa.pipelines.gc import gc
    from manualqa.pipelines.index import index
    from manualqa.pipelines.inspect import inspect
    from manualqa.pipelines.open import open
    from manualqa.pipelines.review import review
    from manualqa.pipelines.run import run
    from manualqa.pipelines.search import search
    from manualqa.pipelines.train import train
else:

    def __getattr__(name: str) -> object:
        """Imported on first use, so that `--help` and each worker load only what they need."""
        if name not in __all__:
            raise AttributeError(f"module 'manualqa' has no attribute {name!r}")
        return getattr(importlib.import_module(f"manualqa.pipelines.{name}"), name)
