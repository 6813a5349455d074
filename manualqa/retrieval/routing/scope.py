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


class UnindexedManual(ManualQAError):
    def __init__(self, manual: str, cause: str | None) -> None:
        super().__init__(f"the manual {manual!r} could not be indexed: {cause}")
        self.manual = manual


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
            self._by_folded[_folded(name)].append(name)
        self._most_bars = max((name.count("|") for name in self._by_folded), default=0)

    def resolve(self, cell: str) -> Scope:
        """Raises ManualQAError for a name that is unknown, with the nearest one."""
        if self._is_empty:
            raise ManualQAError("the store holds no manual")
        pieces = unicodedata.normalize("NFC", cell).split("|")
        manuals: set[str] = set()
        while pieces:
            # A bar joins names, but may also stand inside one. The longest known name wins.
            counts = range(min(len(pieces), self._most_bars + 1), 1, -1)
            count = next((count for count in counts if self._find("|".join(pieces[:count]))), 1)
            written, pieces = "|".join(pieces[:count]), pieces[count:]
            if written.strip():
                manuals.update(self._meant_by(written))
        return tuple(sorted(manuals))

    def _find(self, written: str) -> str | None:
        """The manual or folder with exactly this name, or else the only one that looks the same."""
        for name in (written, written.strip(), _bare(written)):
            if name in self._manuals or name in self._folders:
                return name
        for name in (written, _bare(written)):
            if len(alike := self._by_folded.get(_folded(name), [])) == 1:
                return alike[0]
        return None

    def _meant_by(self, written: str) -> list[str]:
        name = self._find(written)
        if name is None:
            raise ManualQAError(
                f"unknown manual {written.strip()!r}{self._suggestion(_folded(_bare(written)))}"
            )
        if name in self._folders and (name not in self._manuals or written.strip().endswith(("/", "\\"))):
            return self._folders[name]
        if self._manuals[name].segment is None:
            raise UnindexedManual(name, self._manuals[name].error)
        return [name]

    def _suggestion(self, folded: str) -> str:
        if self._comparisons > MAX_COMPARISONS:
            return ""
        self._comparisons += len(self._by_folded)
        containing = sorted((name for name in self._by_folded if folded in name), key=len)
        nearest = containing or difflib.get_close_matches(folded, self._by_folded, n=1, cutoff=0.4)
        return f"; did you mean {self._by_folded[nearest[0]][0]!r}?" if nearest else ""


def _bare(written: str) -> str:
    path = written.strip().replace("\\", "/").removeprefix("./").strip("/")
    return re.sub(r"\.pdf$", "", path, flags=re.IGNORECASE)


def _folded(name: str) -> str:
    """Without the differences that people cannot see or do not mean: letter case, and kinds of space."""
    visible = name if name.isascii() else "".join(c for c in name if unicodedata.category(c) != "Cf")
    return " ".join(visible.casefold().split())
