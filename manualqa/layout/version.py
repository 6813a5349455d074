"""What the regions of a PDF depend on, besides the PDF."""

from importlib.metadata import version

from manualqa.schemas.fingerprints import fingerprint
from manualqa.text.languages import table_fingerprint

# Raise this whenever the same PDF would give different regions, so that stores parse it again.
LAYOUT_VERSION: int = 5

_LIBRARIES = "pymupdf", "rapidocr", "py3langid"


def layout_fingerprint() -> str:
    return fingerprint(LAYOUT_VERSION, table_fingerprint("layout"), [version(name) for name in _LIBRARIES])
