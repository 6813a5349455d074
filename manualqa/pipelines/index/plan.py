"""What a source and a snapshot differ in, judged from the listing alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from manualqa.results.guard import LossGuard
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import UraConfig
from manualqa.schemas.recipe import Recipe
from manualqa.schemas.snapshots import Manual, Segment, Snapshot
from manualqa.sources.pdf_folder import Source

FIRST_WAVE, LARGEST_WAVE = 500, 10_000


@dataclass(frozen=True)
class IndexPlan:
    source: Source
    base: Snapshot | None
    # The recipe of the store's own model first, then any for manuals in languages that it cannot read.
    encoders: Mapping[Recipe, UraConfig]
    guard: LossGuard
    # Segments whose files are missing or damaged.
    broken: frozenset[Segment] = frozenset()

    @property
    def recipe(self) -> Recipe:
        return next(iter(self.encoders))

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
            if manual.segment is None or manual.error or manual.segment.recipe in self.encoders
        }

    @cached_property
    def unread(self) -> list[str]:
        return [name for name in self.source.files if name not in self.kept]

    @cached_property
    def gone(self) -> list[str]:
        return sorted(self.earlier.keys() - self.source.files.keys())

    @property
    def waves(self) -> list[list[str]]:
        """`unread` in parts, after each of which the run commits. A run that replaces anything has one."""
        if self.earlier.keys() - self.kept.keys():
            return [self.unread]
        waves: list[list[str]] = []
        start = 0
        while start < len(self.unread) or not waves:
            # A commit costs more the larger the store is, so the waves grow with it.
            size = min(max(FIRST_WAVE, len(self.kept) + start), LARGEST_WAVE)
            waves.append(self.unread[start : start + size])
            start += size
        return waves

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
