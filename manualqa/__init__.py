"""Batch question answering over PDF product manuals."""

import os

# ONNX Runtime reports to Microsoft unless this is set before its first import, which PyMuPDF may trigger.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
