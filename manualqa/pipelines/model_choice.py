"""Which model a command uses: a store keeps its own until `index` is given another."""

from manualqa.infra.folder import Location
from manualqa.infra.progress import log
from manualqa.models.presets import DEFAULT_PRESET, find_preset
from manualqa.models.writer_files import pin_writer
from manualqa.pipelines.recipes import can_read, recipe_of
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import UraConfig
from manualqa.schemas.settings import AnswerSettings
from manualqa.schemas.snapshots import Snapshot
from manualqa.store.store import Store


def model_for_indexing(name: str | None, base: Snapshot | None) -> UraConfig:
    return base.model if base and name is None else find_preset(name or DEFAULT_PRESET)


def open_snapshot(location: Location, number: int | None, model: str | None) -> tuple[Store, Snapshot]:
    store = Store.existing(location)
    snapshot = store.snapshot(number)
    if model is not None and find_preset(model) != snapshot.model:
        raise ManualQAError(
            f"{store.url} was made with {snapshot.model.name} and cannot be read with {model}; "
            "leave --model out, or run `manualqa index` with it first"
        )
    if not can_read(snapshot.recipe, recipe_of(snapshot.model)):
        raise ManualQAError(
            f"snapshot {snapshot.number} of {store.url} holds the vectors of another release; "
            "`manualqa index` makes one for this release"
        )
    warn_if_untrained(snapshot.model)
    return store, snapshot


def answer_settings(min_confidence: float, writer: str | None) -> AnswerSettings:
    # 0 and 0.0 must give one fingerprint.
    return AnswerSettings(float(min_confidence), pin_writer(writer) if writer else None)


def warn_if_untrained(model: UraConfig) -> None:
    if model.writer == "decoder":
        log.warning(
            "%s is untrained: it retrieves poorly and its text may be invented; `mini` needs no training",
            model.name,
        )
