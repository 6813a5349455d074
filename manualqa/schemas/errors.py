"""The failures that users are told about, each with its cause in the message."""


class ManualQAError(Exception):
    """Nothing was done, and the message says why."""


class DamagedFile(ManualQAError):
    """A file that the product wrote is gone, or is not as it was written."""


class ExportFailed(ManualQAError):
    """A model cannot be turned into ONNX graphs."""


class BadManual(ManualQAError):
    """One manual cannot be read; the rest of the corpus is unaffected."""


class TransientManualError(BadManual):
    """A failure that may not recur, so the next run tries the same file again."""
