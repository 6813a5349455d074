"""The options of `index`, which `run` takes too."""

from dataclasses import dataclass, field
from typing import Annotated

from manualqa.infra.folder import Location
from manualqa.layout.limits import MAX_PAGE_SECONDS
from manualqa.results.guard import LossGuard
from manualqa.runs.arguments import DryRun, EncoderName, ModelName
from manualqa.schemas.options import Option


@dataclass(frozen=True)
class IndexOptions:
    model: ModelName = None
    encoder: EncoderName = None
    exclude: Annotated[tuple[str, ...], Option("Leave out these files or folders.", "GLOB")] = ()
    catalog: Annotated[
        Location | None, Option("A table of each manual's product, sku, aliases and supersedes.", "FILE")
    ] = None
    guard: LossGuard = field(default_factory=LossGuard)
    dry_run: DryRun = False
    page_seconds: Annotated[
        float, Option("Fail a manual with a page that takes longer to read.", above=0)
    ] = MAX_PAGE_SECONDS
    repair: Annotated[bool, Option("Check every stored file, and rebuild the bad.")] = False
