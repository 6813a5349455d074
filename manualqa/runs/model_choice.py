"""Which model a command uses: a store keeps its own until `index` is given another."""

from dataclasses import dataclass

from manualqa.infra.folder import Location
from manualqa.infra.progress import log
from manualqa.models.presets import DEFAULT_PRESET, MULTILINGUAL, find_model, in_this_release
from manualqa.models.sentence_models import with_encoder, with_reranker
from manualqa.models.trained_folder import read_weights
from manualqa.retrieval.recipe import vectors_fingerprint
from manualqa.runs.arguments import ModelName, RerankerName, SnapshotNumber
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import UraConfig
from manualqa.schemas.snapshots import Snapshot
from manualqa.store.store import Store, weights_file


@dataclass(frozen=True)
class OpenSnapshot:
    store: Store
    snapshot: Snapshot
    # It has the snapshot's encoder. Its other roles may differ from those that the snapshot names.
    model: UraConfig


@dataclass(frozen=True)
class SnapshotChoice:
    model: ModelName = None
    snapshot: SnapshotNumber = None
    reranker: RerankerName = None

    def open(self, location: Location) -> OpenSnapshot:
        store = Store.existing(location)
        snapshot = store.snapshot(self.snapshot)
        model = chosen_model(self.model, snapshot, reranker=self.reranker)
        if model.encoder_fingerprint != snapshot.model.encoder_fingerprint:
            raise ManualQAError(
                f"{store.url} was made with {snapshot.model.name} and cannot be read with {self.model}; "
                "leave --model out, or run `manualqa index` with it first"
            )
        stored = {snapshot.recipe.vectors, *(one.recipe.vectors for one in snapshot.segments.values())}
        if not stored <= {vectors_fingerprint(model), vectors_fingerprint(MULTILINGUAL)}:
            raise ManualQAError(
                f"snapshot {snapshot.number} of {store.url} holds the vectors of another release; "
                "`manualqa index` makes one for this release"
            )
        warn_if_untrained(model)
        # An equal config from the snapshot points at the store's own copy of the weights.
        return OpenSnapshot(store, snapshot, snapshot.model if model == snapshot.model else model)


def chosen_model(
    name: Location | None, snapshot: Snapshot | None, encoder: str | None = None, reranker: str | None = None
) -> UraConfig:
    if snapshot and name is None and not encoder:
        model = in_this_release(snapshot.model)
    else:
        model = find_model(name or DEFAULT_PRESET)
    model = with_encoder(model, encoder) if encoder else model
    return with_reranker(model, reranker) if reranker else model


def adopt_weights(store: Store, model: UraConfig, verify: bool = False) -> UraConfig:
    """The store keeps a copy of trained weights, so that it outlives their folder and all nodes see them."""
    stored = store.with_own_weights(model)
    if model.trained and stored.trained:
        store.create_if_missing()
        name = weights_file(model.trained)
        if verify or not store.folder.touch(name):
            store.folder.write(name, read_weights(model.trained))
    return stored


def warn_if_untrained(model: UraConfig) -> None:
    if not model.is_calibrated and not model.trained:
        log.warning("%s has no calibration: without a --reader, it answers nearly every question", model.name)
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
