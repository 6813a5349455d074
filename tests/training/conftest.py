import hashlib
import os
from dataclasses import replace
from itertools import count
from unittest.mock import patch

import pytest
import torch.distributed as dist

from manualqa.infra.process_group import Rendezvous
from manualqa.models.ura.model import UraModel
from manualqa.schemas.models import PRESET_CALIBRATION, Trained
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.training import TrainingSettings
from manualqa.training.checkpoints import Checkpoints, TrainingState
from manualqa.training.loop import Training
from manualqa.training.plan import TrainingPlan

EXACT = RuntimeOptions("cpu", "torch", "fp32")


@pytest.fixture(scope="session")
def one_rank():
    """DeepSpeed keeps the group that it first sees, so there is one for the session."""
    rendezvous = Rendezvous("127.0.0.1")
    with patch.dict(os.environ):
        rendezvous.join(rendezvous.open(), 0, 1, "cpu")
    yield
    dist.destroy_process_group()


@pytest.fixture
def learn(one_rank, tmp_path, monkeypatch):
    """Runs the training loop in this process, and loads the best weights as users do."""
    monkeypatch.setenv("LOCAL_RANK", "0")
    runs = count()

    def run(config, data, *tasks, folder=None, report=lambda _: None, **given):
        settings = TrainingSettings(tasks, **{"learning_rate": 5e-3, "validate_every": 1000, **given})
        url = str(folder or tmp_path / str(next(runs)))
        plan, checkpoints = (
            TrainingPlan(config, settings, EXACT, 1, len(data.training), url),
            Checkpoints(url),
        )
        state = Training(plan, data).run(checkpoints.state() or TrainingState(""), report)
        best = checkpoints.best_weights(state)
        digest = hashlib.sha256(checkpoints.folder.read(best)).hexdigest()
        trained = Trained(digest, tasks, settings.retrieval, PRESET_CALIBRATION, f"{url}/{best}")
        return UraModel(replace(config, trained=trained), EXACT)

    return run
