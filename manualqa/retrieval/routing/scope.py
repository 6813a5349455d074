"""From a question's `manual` cell, which names files, folders or products, to the manuals that it means."""

import difflib
import re
import unicodedata
from collections import defaultdict
from pathlib import PurePosixPath

from manualqa.catalog.lookup import Catalog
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
        self._manuals, self._catalog = snapshot.manuals, Catalog(snapshot.catalog, snapshot.cover)
        self._is_empty, self._comparisons = not snapshot.segments, 0
        self._folders: dict[str, list[str]] = defaultdict(list)
        for name in snapshot.segments:
            for folder in PurePosixPath(name).parents[:-1]:
                self._folders[str(folder)].append(name)
        self._by_folded: dict[str, list[str]] = defaultdict(list)
        # A superseded manual may have left the store, and its name still leads to its successor.
        self._names = {*self._manuals, *self._folders, *self._catalog.successors}
        for name in sorted(self._names):
            self._by_folded[folded_name(name)].append(name)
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
        for name in (written, written.strip(), bare_name(written)):
            if name in self._names:
                return name
        for name in (written, bare_name(written)):
            if len(alike := self._by_folded.get(folded_name(name), [])) == 1:
                return alike[0]
        return None

    def _meant_by(self, written: str) -> list[str]:
        name = self._find(written)
        if name is None:
            if of_product := self._catalog.of_product(bare_name(written)):
                return self._indexed(of_product)
            raise ManualQAError(
                f"unknown manual {written.strip()!r}{self._suggestion(folded_name(bare_name(written)))}"
            )
        if name in self._folders and (name not in self._manuals or written.strip().endswith(("/", "\\"))):
            return self._indexed(self._catalog.current(self._folders[name]))
        return self._indexed(self._catalog.meant_by_file(name), needed=name)

    def _indexed(self, names: list[str], needed: str = "") -> list[str]:
        """Those that have been read. It is an error if none has, or if `needed` has not."""
        failed = [name for name in names if self._manuals[name].segment is None]
        if needed in failed or failed == names:
            name = needed if needed in failed else failed[0]
            raise UnindexedManual(name, self._manuals[name].error)
        return [name for name in names if name not in failed]

    def _suggestion(self, folded: str) -> str:
        if self._comparisons > MAX_COMPARISONS:
            return ""
        self._comparisons += len(self._by_folded)
        containing = sorted((name for name in self._by_folded if folded in name), key=len)
        nearest = containing or difflib.get_close_matches(folded, self._by_folded, n=1, cutoff=0.4)
        return f"; did you mean {self._by_folded[nearest[0]][0]!r}?" if nearest else ""


def bare_name(written: str) -> str:
    path = written.strip().replace("\\", "/").removeprefix("./").strip("/")
    return re.sub(r"\.pdf$", "", path, flags=re.IGNORECASE)


def folded_name(name: str) -> str:
    """Without the differences that people cannot see or do not mean: letter case, and kinds of space."""
    visible = name if name.isascii() else "".join(c for c in name if unicodedata.category(c) != "Cf")
    return " ".join(visible.casefold().split())
