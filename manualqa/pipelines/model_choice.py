"""Which model a command uses: a store keeps its own until `index` is given another."""

from manualqa.infra.folder import Location
from manualqa.infra.progress import log
from manualqa.models.llm.files import pin_writer
from manualqa.models.presets import DEFAULT_PRESET, find_model
from manualqa.models.trained_folder import read_weights
from manualqa.pipelines.recipes import can_read, recipe_of
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import UraConfig
from manualqa.schemas.settings import AnswerSettings
from manualqa.schemas.snapshots import Snapshot
from manualqa.store.store import Store, weights_file


def model_for_indexing(name: Location | None, base: Snapshot | None) -> UraConfig:
    return base.model if base and name is None else find_model(name or DEFAULT_PRESET)


def adopt_weights(store: Store, model: UraConfig, verify: bool = False) -> UraConfig:
    """The store keeps a copy of trained weights, so that it outlives their folder and all nodes see them."""
    stored = store.with_own_weights(model)
    if model.trained and stored.trained:
        store.create_if_missing()
        name = weights_file(model.trained)
        if verify or not store.folder.touch(name):
            store.folder.write(name, read_weights(model.trained))
    return stored


def open_snapshot(location: Location, number: int | None, model: Location | None) -> tuple[Store, Snapshot]:
    store = Store.existing(location)
    snapshot = store.snapshot(number)
    if model is not None and find_model(model) != snapshot.model:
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


def answer_settings(min_confidence: float | None, writer: str | None, beams: int) -> AnswerSettings:
    return AnswerSettings(min_confidence, pin_writer(writer) if writer else None, beams)


def warn_if_untrained(model: UraConfig) -> None:
    retrieves = model.cross_encoder or model.has_learnt("retrieval") or model.has_learnt("contrast")
    faults = {
        "it retrieves less well than it could": not retrieves,
        "its text may be invented": model.has_decoder and not model.has_learnt("text"),
    }
    if found := [fault for fault, has in faults.items() if has]:
        state = "partly untrained" if model.trained else "untrained"
        log.warning(
            "%s is %s: %s; see `manualqa train`, or use `mini`", model.name, state, " and ".join(found)
        )
