"""Names made from content."""

import hashlib
import json


def fingerprint(*parts: object) -> str:
    """32 hex digits that change when any of the JSON-ready parts does."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
