"""Names made from content."""

import hashlib
import json


def fingerprint(*parts: object) -> str:
    """32 hex digits that change when any of the parts does: JSON-ready values, or bytes."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=bytes.hex).encode()).hexdigest()[:32]
