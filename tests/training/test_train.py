"""The command, on Ray Train, and the folder that it writes."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import manualqa
from manualqa import ManualQAError
from manualqa.infra.storage import open_folder
from manualqa.models.presets import find_model
from tests.datasets.published import PLACES, write_pm209
from tests.infra.processes import actors_below, wait_until
from tests.models.tiny import as_folder
from tests.pipelines.corpus import EXAMPLES, contents, records

SETTINGS = {"modalities": ["text", "layout", "vision"], "workers": 2, "batch_size": 4, "learning_rate": 5e-3}


def kill_a_worker_once_it_has_saved(shares):
    wait_until(shares.exists, "a checkpoint is being saved", patience=600)
    actors_below(kind="RayTrainWorker")[0].kill()


@pytest.fixture(scope="module")
def run(shared_ray, tiny, tmp_path_factory):
    """Two ZeRO workers train on PM209's form, and then resume. One of the resumed workers is killed."""
    folder = tmp_path_factory.mktemp("train")
    data, start = write_pm209(folder / "PM209"), as_folder(tiny, folder / "start")
    first = manualqa.train(data, folder / "model", model=start, max_steps=40, validate_every=20, **SETTINGS)
    with ThreadPoolExecutor() as threads:
        killing = threads.submit(kill_a_worker_once_it_has_saved, folder / "model.checkpoints/steps/60")
        second = manualqa.train(
            data, folder / "model", model=start, max_steps=70, validate_every=20, resume=True, **SETTINGS
        )
        killing.result()
    return folder, first, second


def test_two_zero_workers_train_resume_and_outlive_a_death(run):
    folder, first, second = run
    assert (first["workers"], first["steps"], second["resumed_from"], second["steps"]) == (2, 40, 40, 70)
    assert (second["training_manuals"], second["validation_manuals"]) == (["acme one", "acme two"], ["brio"])
    assert second["history"][:2] == first["history"]
    assert [entry["step"] for entry in second["history"]] == [20, 40, 60, 70]
    totals = {entry["step"]: sum(entry["validation_loss"].values()) for entry in second["history"]}
    assert second["best_step"] == min(totals, key=totals.get) > 40
    assert len(list(folder.glob("model.checkpoints/steps/*/*optim_states.pt"))) == 2


def test_the_folder_holds_no_pickle_and_names_no_manual(run):
    folder, _, summary = run
    files = {name: data for name, data in contents(folder / "model").items() if not name.startswith(".")}
    assert files.keys() == {"README.md", "config.json", "model.safetensors"}
    assert json.loads(files["config.json"])["trained"]["calibration"]["threshold"] == summary["threshold"]
    assert not any(text in b"".join(files.values()) for text in (b"acme", b"brio", b"model.checkpoints"))


def test_a_store_answers_with_the_model_after_its_folder_has_gone(run, tmp_path):
    folder, _, summary = run
    model, store, out = (
        shutil.copytree(folder / "model", tmp_path / "model"),
        tmp_path / "store",
        tmp_path / "out",
    )
    manualqa.index(folder / "PM209", store, model=model, exclude=["acme*"])
    shutil.rmtree(model)
    manualqa.gc(store, grace_days=0)
    manualqa.evaluate(folder / "PM209", store, out, beams=2, min_confidence=0)
    answers = records(out / "separate/answers.jsonl")
    assert [answer["text"] for answer in answers] == list(PLACES.values())
    assert all([region["bbox"][1] for region in answer["regions"]] == [80.5, 200] for answer in answers)

    [weights] = store.glob("models/*")
    weights.write_bytes(b"damaged")
    with pytest.raises(ManualQAError, match="--repair --model"):
        manualqa.ask("Where is the fuse?", store, precision="fp32", engine="torch")
    manualqa.index(folder / "PM209", store, model=folder / "model", exclude=["acme*"], repair=True)
    assert weights.stat().st_size == summary["weights_bytes"]
    manualqa.index(folder / "PM209", store, model="mini", exclude=["acme*"])
    manualqa.gc(store, grace_days=0)
    assert not weights.exists()


def test_a_folder_loads_from_s3_and_from_the_hub(run, bucket, tmp_path, monkeypatch):
    local, commit = run[0] / "model", "0" * 40
    for name, data in contents(local).items():
        open_folder(f"{bucket}/model").write(name, data)
    shutil.copytree(local, tmp_path / f"models--team--model/snapshots/{commit}")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    for name in (f"{bucket}/model", f"team/model@{commit}"):
        assert find_model(name) == find_model(local)
        assert (
            len(manualqa.models.trained_folder.read_weights(find_model(name).trained))
            == run[2]["weights_bytes"]
        )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"manualqa_model_format": 2}, "later release"),
        ({"joint_tokens": "many"}, "not as"),
        ({"trained": None}, "not as"),
    ],
)
def test_a_strange_config_is_refused(run, tmp_path, change, cause):
    record = json.loads((run[0] / "model/config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(record | change))
    with pytest.raises(ManualQAError, match=cause):
        find_model(tmp_path)


def test_a_checkpoint_is_neither_lost_nor_mixed_with_another_run(run, tmp_path):
    folder = run[0]
    work = shutil.copytree(folder / "model.checkpoints", tmp_path / "model.checkpoints")
    state = json.loads((work / "state.json").read_text()) | {"finished": False}
    (work / "state.json").write_text(json.dumps(state))
    for resume, cause in ((False, "unfinished run, at step 70"), (True, "another model, data, setting")):
        with pytest.raises(ManualQAError, match=cause):
            manualqa.train(folder / "PM209", tmp_path / "model", model=folder / "start", resume=resume)
    assert json.loads((work / "state.json").read_text()) == state


def test_faq_output_trains_a_shared_encoder_that_answers_in_int8(example_store, tmp_path):
    manualqa.faq(example_store, tmp_path / "faq", per_manual=4)
    before, options = (
        contents(example_store),
        {"lora_rank": 4, "teacher": True, "drills": 1, "modalities": ["text", "layout"]},
    )
    summary = manualqa.train(
        tmp_path / "faq", tmp_path / "m", store=example_store, model="ura-mini", max_steps=2, **options
    )
    assert (summary["weights_bytes"] < 1e6, contents(example_store) == before) == (True, True)
    assert "selection_teacher" in summary["history"][0]["validation_loss"]
    done = manualqa.run(
        EXAMPLES / "manuals", EXAMPLES / "questions.jsonl", tmp_path / "out", model=tmp_path / "m"
    )
    assert (done["precision"], done["settings"]["min_confidence"]) == ("int8", summary["threshold"])
    pairs = zip(records(tmp_path / "out/answers.jsonl"), records(EXAMPLES / "questions.jsonl"), strict=True)
    assert sum(answer["pages"][0]["page"] in row["pages"] for answer, row in pairs) >= 20


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"store": None}, "give --store"),
        ({"tasks": ["retreival"]}, "--tasks takes retrieval, text"),
        ({"model": "mini", "tasks": ["text"]}, "no decoder"),
        ({"modalities": ["smell"]}, "--modalities takes"),
        ({"max_steps": 0}, "--max-steps must be at least 1"),
        ({"learning_rate": float("nan")}, "--learning-rate"),
        ({"model": "ura-huge"}, "unknown model"),
    ],
)
def test_bad_options_are_refused_before_any_work(tmp_path, options, cause):
    with pytest.raises(ManualQAError, match=cause):
        manualqa.train(EXAMPLES / "questions.jsonl", tmp_path / "m", **{"store": tmp_path / "s", **options})
    assert not list(tmp_path.iterdir())
