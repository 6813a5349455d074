from contextlib import nullcontext
from functools import partial
from types import SimpleNamespace

import pytest

import manualqa
from manualqa.workers.engine.executor import Compute, Executor
from tests.pipelines.corpus import ASKED, write_manual, write_questions


@pytest.fixture(scope="module")
def warm_actors(example_store):
    """The module's commands share real actors, as the stages of `run` do, so the model loads once.

    They hold the session's CPUs, so the example store has to be built first.
    """
    with Executor.open(Compute()) as executor, pytest.MonkeyPatch.context() as patches:

        def shared(compute, language_models=None):
            assert compute == Compute() and not language_models, "these actors have the default options"
            executor.shared_paths.clear()
            return nullcontext(executor)

        patches.setattr(Executor, "open", shared)
        yield


@pytest.fixture
def nightly(warm_actors, tmp_path):
    """Two small manuals, two questions about each, and `run`, which has been called once."""
    job = SimpleNamespace(manuals=tmp_path / "manuals", out=tmp_path / "out", store=tmp_path / "out.store")
    write_manual(job.manuals / "kettle.pdf", 90, 20)
    write_manual(job.manuals / "steamer.pdf", 45, 35)
    rows = [(question, manual) for manual in ("kettle", "steamer") for question in ASKED]
    job.questions = write_questions(tmp_path / "questions.jsonl", rows)
    # Always a text, however unsure the model is of these few lines.
    job.run = partial(manualqa.run, job.manuals, job.questions, out=job.out, min_confidence=0)
    job.first = job.run()
    return job
