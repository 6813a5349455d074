"""`--encoder` and `--reranker`, against each model's own definition written out in plain transformers."""

import json
import shutil

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import save_file

import manualqa
from manualqa import ManualQAError
from manualqa.models.hub import backbone_folder
from manualqa.models.presets import MINI_CROSS_ENCODER, PRESETS, with_shipped_reader
from manualqa.models.runtimes.choice import prepare_runtime
from manualqa.models.sentence_models import with_encoder, with_reranker
from manualqa.models.ura.model import UraModel
from manualqa.models.ura.tokens import Part
from manualqa.retrieval.query import pooled_vectors
from manualqa.schemas.models import NO_CALIBRATION, UraConfig
from manualqa.schemas.regions import Label
from manualqa.schemas.settings import RuntimeOptions
from tests.pipelines.corpus import ASKED, records, write_manual, write_questions

MINI, FP32 = PRESETS["mini"], RuntimeOptions(engine="torch", precision="fp32")
E5 = "intfloat/e5-small-v2"
TEXTS = ["How do I descale it?", "Fill the tank with vinegar and water, and leave it to soak."]
POOLINGS = {
    "mean_tokens": lambda states: states.mean(0),
    "cls_token": lambda states: states[0],
    "max_tokens": lambda states: states.amax(0),
    "lasttoken": lambda states: states[-1],
    "weightedmean_tokens": lambda states: (
        torch.arange(1.0, len(states) + 1) @ states / sum(range(len(states) + 1))
    ),
}


def assert_pools_as(config, query_prompt, passage_prompt, pool):
    folder, model = backbone_folder(config.encoder), UraModel(config, FP32)
    tokenizer, own = (
        kind.from_pretrained(folder) for kind in (transformers.AutoTokenizer, transformers.AutoModel)
    )
    passages = [
        digest.total for digest in model.digest_passages([[Part(text, Label.TEXT)] for text in TEXTS])
    ]
    for prompt, found in ((query_prompt, pooled_vectors(model, TEXTS)), (passage_prompt, passages)):
        for text, vector in zip(TEXTS, found, strict=True):
            expected = pool(
                own(**tokenizer(prompt + text, return_tensors="pt")).last_hidden_state[0]
            ).detach()
            np.testing.assert_allclose(vector, expected / expected.norm(), atol=1e-4)


def random_model(folder, kind, config):
    torch.manual_seed(0)
    kind(config).save_pretrained(folder)
    shutil.copy(backbone_folder(MINI.encoder) / "tokenizer.json", folder)
    return str(folder)


def random_encoder(folder, pooling, last_module="Dense"):
    shape = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    random_model(folder, transformers.BertModel, transformers.BertConfig(initializer_range=0.2, **shape))
    modules = {"Transformer": "", "Pooling": "1", last_module: "2"}
    dense = {"in_features": 32, "out_features": 16, "bias": False, "activation_function": "torch.nn.Tanh"}
    for name, content in {
        "modules.json": [{"type": f"sentence_transformers.{k}", "path": v} for k, v in modules.items()],
        "config_sentence_transformers.json": {"prompts": {"query": "find: ", "document": "text: "}},
        "1/config.json": {f"pooling_mode_{mode}": mode == pooling for mode in POOLINGS},
        "2/config.json": dense,
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    save_file({"linear.weight": (weight := torch.randn(16, 32) / 6)}, folder / "2/model.safetensors")
    return weight


@pytest.mark.parametrize(
    ("name", "prompts"),
    [(E5, ("query: ", "passage: ")), ("sentence-transformers/all-mpnet-base-v2", ("", ""))],
)
def test_a_published_model_gives_its_own_vectors(name, prompts):
    assert_pools_as(with_encoder(MINI, name), *prompts, POOLINGS["mean_tokens"])


@pytest.mark.parametrize("pooling", POOLINGS)
def test_pooling_prompts_and_dense_layers_are_the_models_own(tmp_path, pooling):
    weight = random_encoder(tmp_path, pooling)
    config = with_encoder(MINI, str(tmp_path))
    assert UraConfig.from_json(json.loads(json.dumps(config.to_json()))) == config
    assert_pools_as(config, "find: ", "text: ", lambda states: torch.tanh(weight @ POOLINGS[pooling](states)))


def test_a_reranker_need_not_be_a_bert(tmp_path):
    shape = transformers.DistilBertConfig(dim=32, hidden_dim=32, n_layers=1, n_heads=2, num_labels=1)
    kind = transformers.DistilBertForSequenceClassification
    config = with_reranker(MINI, random_model(tmp_path, kind, shape))
    [found] = UraModel(config, FP32).rerank([(TEXTS[0], [Part(TEXTS[1], Label.TEXT)])])
    ids = transformers.AutoTokenizer.from_pretrained(tmp_path)(*TEXTS)["input_ids"]
    assert found.logit == pytest.approx(
        kind.from_pretrained(tmp_path)(torch.tensor([ids])).logits.item(), 1e-3
    )
    assert config.encoder_fingerprint == MINI.encoder_fingerprint


def test_neither_gets_the_calibration_or_the_trained_reader_of_mini():
    for base in (MINI, with_shipped_reader(MINI)):
        for config in (with_encoder(base, E5), with_reranker(base, MINI_CROSS_ENCODER.repository)):
            assert with_shipped_reader(config).calibration == NO_CALIBRATION


def test_what_cannot_fill_the_role_is_refused(tmp_path):
    random_encoder(tmp_path, "cls_token", last_module="LSTM")
    with pytest.raises(ManualQAError, match="LSTM module"):
        with_encoder(MINI, str(tmp_path))
    with pytest.raises(ManualQAError, match="no cross-encoder"):
        with_reranker(MINI, E5)
    with pytest.raises(ManualQAError, match="cannot replace a part of ura-small"):
        with_encoder(PRESETS["ura-small"], E5)


def test_a_model_that_does_not_export_runs_on_torch_unless_onnx_was_asked_for(tmp_path, monkeypatch):
    monkeypatch.setenv("MANUALQA_CACHE", str(tmp_path / "cache"))
    # The exporter is a program of its own, and this one fails at once.
    monkeypatch.setattr("sys.executable", shutil.which("false"))
    config = with_encoder(MINI, E5)
    assert prepare_runtime(config, RuntimeOptions()).engine == "torch"
    with pytest.raises(ManualQAError, match="cannot export"):
        prepare_runtime(config, RuntimeOptions(engine="onnx"))


def test_a_store_keeps_its_encoder_and_runs_it_on_onnx(shared_ray, tmp_path):
    manual, out = write_manual(tmp_path / "manuals/kettle.pdf"), tmp_path / "out"
    questions = write_questions(tmp_path / "q.jsonl", [(question, "kettle") for question in ASKED])
    summary = manualqa.run(manual.parent, questions, out, encoder=E5, workers=1)
    assert (summary["model"], summary["engine"]) == (E5, "onnx")
    assert [record["pages"][0]["page"] for record in records(out / "answers.jsonl")] == [1, 2]
    again = manualqa.run(manual.parent, questions, out)
    assert (again["model"], again["pages_encoded"], again["computed"]) == (E5, 0, 0)
