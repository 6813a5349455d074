"""From a question's `manual` cell to the manuals that it means."""

import difflib
import re
import unicodedata
from collections import defaultdict
from pathlib import PurePosixPath

from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.snapshots import Snapshot

# The names of the manuals, sorted. Empty means the whole corpus.
Scope = tuple[str, ...]

# Names compared while looking for near ones. A wrong column of a large file would otherwise take hours.
MAX_COMPARISONS = 300_000


class Scopes:
    def __init__(self, snapshot: Snapshot) -> None:
        self._manuals = snapshot.manuals
        self._is_empty, self._comparisons = not snapshot.segments, 0
        self._folders: dict[str, list[str]] = defaultdict(list)
        for name in snapshot.segments:
            for folder in PurePosixPath(name).parents[:-1]:
                self._folders[str(folder)].append(name)
        self._by_folded: dict[str, list[str]] = defaultdict(list)
        for name in sorted({*self._manuals, *self._folders}):
            self._by_folded[name.casefold()].append(name)

    def resolve(self, cell: str) -> Scope:
        """Raises ManualQAError for a name that is unknown, with the nearest one."""
        if self._is_empty:
            raise ManualQAError("the store holds no manual")
        cell = unicodedata.normalize("NFC", cell).strip()
        names = [cell] if cell in self._manuals else filter(None, map(str.strip, cell.split("|")))
        return tuple(sorted({manual for name in names for manual in self._meant_by(name)}))

    def _meant_by(self, written: str) -> list[str]:
        path = written.replace("\\", "/").removeprefix("./")
        bare = re.sub(r"\.pdf$", "", path.strip("/"), flags=re.IGNORECASE)
        name = next((n for n in (written, bare) if n in self._manuals or n in self._folders), None)
        if name is None and len(alike := self._by_folded.get(bare.casefold(), [])) == 1:
            name = alike[0]
        if name is None:
            raise ManualQAError(f"unknown manual {written!r}{self._suggestion(bare.casefold())}")
        if name in self._folders and (name not in self._manuals or path.endswith("/")):
            return self._folders[name]
        if self._manuals[name].segment is None:
            raise ManualQAError(f"the manual {name!r} could not be indexed: {self._manuals[name].error}")
        return [name]

    def _suggestion(self, folded: str) -> str:
        if self._comparisons > MAX_COMPARISONS:
            return ""
        self._comparisons += len(self._by_folded)
        containing = sorted((name for name in self._by_folded if folded in name), key=len)
        nearest = containing or difflib.get_close_matches(folded, self._by_folded, n=1, cutoff=0.4)
        return f"; did you mean {self._by_folded[nearest[0]][0]!r}?" if nearest else ""
