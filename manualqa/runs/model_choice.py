"""Which model a command uses: a store keeps its own until `index` is given another."""

from dataclasses import dataclass

from manualqa.infra.folder import Location
from manualqa.infra.progress import log
from manualqa.models.presets import DEFAULT_PRESET, MULTILINGUAL, find_model, in_this_release
from manualqa.models.trained_folder import read_weights
from manualqa.retrieval.recipe import vectors_fingerprint
from manualqa.runs.arguments import ModelName, SnapshotNumber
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

    def open(self, location: Location) -> OpenSnapshot:
        store = Store.existing(location)
        snapshot = store.snapshot(self.snapshot)
        model = chosen_model(self.model, snapshot)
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


def chosen_model(name: Location | None, snapshot: Snapshot | None) -> UraConfig:
    return (
        in_this_release(snapshot.model) if snapshot and name is None else find_model(name or DEFAULT_PRESET)
    )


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
