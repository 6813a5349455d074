"""What a run leaves in its output folder for `review` and `export`, which run no model."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self, cast

from manualqa.infra.folder import Folder
from manualqa.infra.storage import absolute, is_remote
from manualqa.schemas.answers import Answer
from manualqa.schemas.decisions import ManualFacts
from manualqa.schemas.errors import DamagedFile
from manualqa.schemas.snapshots import Snapshot

NOTES_FILE = ".manualqa/review.json"


@dataclass
class ReviewNotes:
    # Relative to the output folder if both are on a disk, so that the two can be moved together.
    store: str
    snapshot: int
    # Tells the snapshot from one of the same number in a store that was built again.
    snapshot_name: str
    # How many entries had a decision.
    decided: int = 0
    # By name: the manuals that the records cite, and those that now answer for a decision's product.
    manuals: dict[str, ManualFacts] = field(default_factory=dict)
    # By a hash of each anchor that still holds: its regions, where they are now.
    anchored: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    # By id: the fields of a record that an approved answer replaced.
    replaced: dict[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def read(cls, out: Folder) -> Self | None:
        try:
            return cls(**json.loads(out.read(NOTES_FILE)))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError):
            raise DamagedFile(f"{out.url}/{NOTES_FILE} is damaged; delete it, and repeat the run") from None

    def write(self, drafts: Path) -> None:
        (drafts / NOTES_FILE).parent.mkdir(exist_ok=True)
        (drafts / NOTES_FILE).write_text(json.dumps(asdict(self)), encoding="utf-8")

    def store_url(self, out: Folder) -> str:
        return self.store if is_remote(self.store) else absolute(Path(out.url, self.store))

    def as_found(self, record: Answer) -> Answer:
        """A published record, as it was before any decision was applied to it."""
        fields = self.replaced.get(record["id"], {}) if record["review"] == "approved" else {}
        return cast(Answer, {**record, **fields, "review": "unreviewed"})


def store_reference(store_url: str, out_url: str) -> str:
    return store_url if is_remote(store_url) or is_remote(out_url) else os.path.relpath(store_url, out_url)


def snapshot_name(snapshot: Snapshot) -> str:
    return f"{snapshot.number} {snapshot.created}"
