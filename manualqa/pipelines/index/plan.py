"""What a source and a snapshot differ in, judged from the listing alone."""

from dataclasses import dataclass
from functools import cached_property

from manualqa.results.guard import LossGuard
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.recipe import Recipe
from manualqa.schemas.snapshots import Manual, Segment, Snapshot
from manualqa.sources.pdf_folder import Source


@dataclass(frozen=True)
class IndexPlan:
    source: Source
    base: Snapshot | None
    recipe: Recipe
    guard: LossGuard
    # Segments whose files are missing or damaged.
    broken: frozenset[Segment] = frozenset()

    @property
    def earlier(self) -> dict[str, Segment]:
        return self.base.segments if self.base else {}

    @cached_property
    def kept(self) -> dict[str, Manual]:
        """Manuals whose files are as last seen, and so are not even downloaded."""
        if self.base is None or self.base.recipe != self.recipe:
            return {}
        files = self.source.files
        return {
            name: manual
            for name, manual in self.base.manuals.items()
            if manual.version and name in files and files[name].version == manual.version
            if manual.segment not in self.broken
        }

    @cached_property
    def unread(self) -> list[str]:
        return [name for name in self.source.files if name not in self.kept]

    @cached_property
    def gone(self) -> list[str]:
        return sorted(self.earlier.keys() - self.source.files.keys())

    def check_listing(self) -> None:
        if not self.source.files and not (self.guard.allow_removal and self.base):
            advice = "; pass --allow-removal to empty the store" if self.earlier else ""
            raise ManualQAError(f"{self.source.folder.url} holds no PDF, so nothing was changed{advice}")
        # Each new name may be a manual renamed, which only its content will show.
        self._check_loss(len(self.gone) - len(self.source.files.keys() - self.earlier.keys()))

    def check_contents(self, pdfs: set[str]) -> None:
        """`pdfs` are the hashes of the unread files. A manual that only moved is not lost."""
        present = pdfs | {manual.segment.pdf for manual in self.kept.values() if manual.segment}
        self._check_loss(sum(self.earlier[name].pdf not in present for name in self.gone))

    def _check_loss(self, lost: int) -> None:
        self.guard.check(lost, len(self.earlier), "manuals")
