"""ZeRO's checkpoints, in a folder beside the model's. They are pickles, so only `--resume` loads them."""

import json
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from manualqa.infra.storage import open_folder
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.training import Validation

STATE = "state.json"


@dataclass
class TrainingState:
    # Fingerprint of the model, data, settings and number of workers.
    run: str
    step: int = 0
    best_step: int = 0
    history: list[Validation] = field(default_factory=list)
    # The model folder has been written from it.
    finished: bool = False


class Checkpoints:
    def __init__(self, url: str) -> None:
        self.folder = open_folder(url)

    def state(self) -> TrainingState | None:
        try:
            return TrainingState(**json.loads(self.folder.read(STATE)))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError):
            raise ManualQAError(
                f"{self.folder.url}/{STATE} is not a training state; delete the folder"
            ) from None

    def best_weights(self, state: TrainingState) -> str:
        return f"best/{state.best_step}.safetensors"

    def save_share(self, engine: Any, step: int) -> None:
        """Every rank calls it. Through a local folder, so that nodes need share no disk but this one."""
        with tempfile.TemporaryDirectory() as scratch:
            engine.save_checkpoint(scratch, tag="share", save_latest=False, exclude_frozen_parameters=True)
            for file in Path(scratch, "share").glob("*.pt"):
                self.folder.upload(f"steps/{step}/{file.name}", file)

    def load(self, engine: Any, step: int) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "share").mkdir()
            for file in self.folder.walk(f"steps/{step}"):
                if file.name.endswith(".pt"):
                    self.folder.download(file.name, Path(scratch, "share", Path(file.name).name))
            loaded, _ = engine.load_checkpoint(scratch, tag="share", load_module_strict=False)
        if loaded is None:
            raise ManualQAError(f"{self.folder.url} has lost step {step}; delete the folder to start again")

    def commit(self, state: TrainingState) -> None:
        """Once every share is saved. What the new state does not name goes."""
        self.folder.write(STATE, json.dumps(asdict(state)).encode())
        for file in [*self.folder.walk("steps"), *self.folder.walk("best")]:
            if not file.name.startswith((f"steps/{state.step}/", self.best_weights(state))):
                self.folder.delete(file.name)
