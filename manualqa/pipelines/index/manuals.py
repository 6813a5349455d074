"""Reading the new and changed files of a plan into segments."""

from collections.abc import Mapping

from manualqa.infra.progress import progress
from manualqa.layout.limits import MAX_FILE_BYTES
from manualqa.pipelines.index.plan import IndexPlan
from manualqa.pipelines.index.segments import SegmentJobs, expected_work
from manualqa.schemas.errors import BadManual, TransientManualError
from manualqa.schemas.models import UraConfig
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.snapshots import Manual, Segment
from manualqa.store.segments import listed_files, pdf_file
from manualqa.store.store import MARKER, Store
from manualqa.workers.engine.executor import Executor
from manualqa.workers.parsing import Parsing, StoredPdf


class ManualIndexer:
    def __init__(
        self, executor: Executor, store: Store, model: UraConfig, plan: IndexPlan, page_seconds: float
    ) -> None:
        self._executor, self._store, self._model, self._plan = executor, store, model, plan
        self._page_seconds = page_seconds
        self.pages_encoded = 0
        self.runtime: RuntimeOptions | None = None

    def read(self, names: list[str]) -> dict[str, Manual]:
        plan = self._plan
        if not names:
            return {}
        jobs = self._start()
        copied = self._copy(jobs, names)
        pdfs = {name: pdf for name, pdf in copied.items() if isinstance(pdf, StoredPdf)}
        plan.check_contents({pdf.sha256 for pdf in pdfs.values()})
        outcomes = {
            name: error for name, error in copied.items() if isinstance(error, BadManual)
        } | self._build(jobs, pdfs)
        last_good = self._last_good(
            jobs, [n for n, outcome in outcomes.items() if isinstance(outcome, BadManual)]
        )

        manuals = {}
        for name, outcome in outcomes.items():
            version = "" if isinstance(outcome, TransientManualError) else plan.source.files[name].version
            if isinstance(outcome, Segment):
                manuals[name] = Manual(name, version, outcome)
            else:
                manuals[name] = Manual(name, version, last_good.get(name), str(outcome))
        return manuals

    def _start(self) -> SegmentJobs:
        store, source = self._store, self._plan.source.folder
        store.create_if_missing()
        store.check_exclusive_writes()
        self._executor.share(source.url, f"{store.url}/{MARKER}")
        runtime = self._executor.start(self._model)
        plan = self._plan
        base = plan.base.number if plan.base else None
        parsing = Parsing(source.url, plan.source.is_dataset, store.url, self._page_seconds, base)
        listed = listed_files(plan.earlier.values())
        return SegmentJobs(store, {**plan.encoders, plan.recipe: self._model}, runtime, parsing, listed)

    def _copy(self, jobs: SegmentJobs, names: list[str]) -> dict[str, StoredPdf | BadManual]:
        files = {name: self._plan.source.files[name] for name in names}
        outcomes: dict[str, StoredPdf | BadManual] = {
            name: BadManual(f"it has {file.size:,} bytes, over the limit of {MAX_FILE_BYTES:,}")
            for name, file in files.items()
            if file.size > MAX_FILE_BYTES
        }
        wanted = [name for name in files if name not in outcomes]
        with progress("copying manuals", len(wanted)) as advance:
            for name, outcome in self._executor.run(jobs.copy(name, files[name].name) for name in wanted):
                outcomes[name] = outcome
                advance(1)
        return outcomes

    def _build(self, jobs: SegmentJobs, pdfs: Mapping[str, StoredPdf]) -> dict[str, Segment | BadManual]:
        """Once for each distinct PDF, the slowest first so that it is no straggler."""
        earlier = {pdf: self._plan.earlier[name] for name, pdf in pdfs.items() if name in self._plan.earlier}
        distinct = sorted(set(pdfs.values()), key=lambda pdf: (-expected_work(pdf), pdf.sha256))
        outcomes = {}
        with progress("indexing pages", sum(pdf.pages for pdf in distinct)) as advance:
            for built in self._executor.run(jobs.build(pdf, earlier.get(pdf)) for pdf in distinct):
                outcomes[built.pdf] = built.outcome
                self.pages_encoded += built.pages_encoded
                self.runtime = built.runtime or self.runtime
                advance(built.pdf.pages)
        return {name: outcomes[pdf] for name, pdf in pdfs.items()}

    def _last_good(self, jobs: SegmentJobs, failed: list[str]) -> dict[str, Segment]:
        """One that is broken, or that another model encoded, is made again from the store's own PDF."""
        plan = self._plan
        earlier = {name: plan.earlier[name] for name in failed if name in plan.earlier}
        usable = {
            name: old
            for name, old in earlier.items()
            if old.recipe.vectors in (recipe.vectors for recipe in plan.encoders) and old not in plan.broken
        }
        pdfs = {
            name: StoredPdf(old.pdf, old.pages)
            for name, old in earlier.items()
            if name not in usable and self._store.folder.info(pdf_file(old.pdf))
        }
        return usable | {n: new for n, new in self._build(jobs, pdfs).items() if isinstance(new, Segment)}
