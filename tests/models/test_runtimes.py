import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers

from manualqa.models.hub import backbone_folder
from manualqa.models.presets import PRESETS
from manualqa.models.runtimes.choice import resolve_runtime
from manualqa.models.ura.tokens import Part
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.regions import Label
from manualqa.schemas.settings import RuntimeOptions
from tests.models.vectors import passage_vectors

QUESTION = "How do I clean the filter?"
FACTS = [
    ("What colour is the light?", [Part("While it charges, the light is green.", Label.TEXT)], 0),
    (
        "How long does charging take?",
        [Part("Battery", Label.TITLE), Part("Charging takes 3 hours.", Label.TEXT)],
        1,
    ),
    (
        "Where is the fuse?",
        [Part("Unplug the unit. " * 9 + "The fuse is behind the rear panel.", Label.TEXT)],
        0,
    ),
]


def stored_agreement(first, second, passages):
    """Of what indexing stores: the share of equal signs, and the lowest cosine of the pooled vectors."""
    pairs = list(zip(first.digest_passages(passages), second.digest_passages(passages), strict=True))
    differing = np.concatenate([np.unpackbits(a.signs ^ b.signs).ravel() for a, b in pairs])
    cosines = [a.total @ b.total / np.linalg.norm(a.total) / np.linalg.norm(b.total) for a, b in pairs]
    return 1 - differing.mean(), min(cosines)


@pytest.mark.parametrize(
    ("options", "equal_signs", "cosine", "logit_error"),
    [
        ({}, 0.94, 0.97, 1.0),
        ({"engine": "torch", "precision": "bf16"}, 0.99, 0.999, 0.3),
        ({"engine": "deepspeed", "precision": "fp32"}, 0.9999, 0.99999, 0.001),
    ],
)
def test_a_fast_runtime_agrees_with_fp32(model, passages, options, equal_signs, cosine, logit_error):
    fast, exact = model("mini", **options), model("mini", precision="fp32")
    signs, pooled = stored_agreement(fast, exact, passages)
    assert signs > equal_signs
    assert pooled > cosine
    [a], [b] = (one.encode_questions([QUESTION]) for one in (fast, exact))
    assert (a.vectors * b.vectors).sum(axis=1).mean() > cosine
    pairs = [(QUESTION, [Part("Care", Label.TITLE), *passage]) for passage in passages]
    [a], [b] = (one.encode_searches([QUESTION]) for one in (fast, exact))
    assert (a.vectors * b.vectors).sum(axis=1).mean() > cosine
    read, expected = (
        np.array([[r.logit, *r.region_logits] for r in one.rerank(pairs)]) for one in (fast, exact)
    )
    assert read == pytest.approx(expected, abs=logit_error)
    assert read[:, 0].argmax() == expected[:, 0].argmax()


@pytest.mark.parametrize(
    ("preset", "options", "tolerance"),
    [("mini", {}, 0), ("mini", {"precision": "fp32"}, 1e-5), ("ura-small", {"precision": "fp32"}, 1e-5)],
)
def test_vectors_do_not_depend_on_the_batch(model, passages, preset, options, tolerance):
    loaded = model(preset, **options)
    for passage, together in zip(passages, loaded.digest_passages(passages), strict=True):
        [alone] = loaded.digest_passages([passage])
        assert np.unpackbits(together.signs ^ alone.signs).mean() <= 10 * tolerance
        np.testing.assert_allclose(together.total, alone.total, atol=tolerance * len(alone.ids), rtol=0)


@pytest.mark.parametrize("preset", ["mini", "mini-base"])
def test_int8_logits_do_not_depend_on_the_batch(model, passages, preset):
    pairs = [(QUESTION, passage) for passage in passages]
    assert model(preset).rerank(pairs) == [model(preset).rerank([pair])[0] for pair in pairs]


@pytest.mark.parametrize("preset", ["mini", "ura-mini", "ura-small"])
def test_an_untrained_model_equals_its_backbone(model, passages, preset):
    loaded = model(preset, precision="fp32")
    [ours] = passage_vectors(loaded, passages[:1])
    kind = transformers.AutoModel if "mini" in preset else transformers.T5EncoderModel
    with torch.inference_mode():
        backbone = kind.from_pretrained(backbone_folder(loaded.config.encoder))
        hidden = backbone(input_ids=torch.from_numpy(ours.ids)[None]).last_hidden_state[0]
    np.testing.assert_allclose(ours.vectors, torch.nn.functional.normalize(hidden).numpy(), atol=1e-5)
    [stored] = loaded.digest_passages(passages[:1])
    np.testing.assert_array_equal(stored.signs, np.packbits(ours.vectors > 0, axis=1))


def test_batched_decoding_equals_the_backbones_own_one_at_a_time(model):
    loaded = model("ura-small", precision="fp32")
    expected = []
    for question, parts, _ in FACTS:
        ids = torch.from_numpy(loaded.tokenizer.pages([parts], 512, [question])[0][0].ids)[None]
        generated = loaded.runtime.module.backbone.generate(ids, max_new_tokens=224, do_sample=False)
        expected.append(loaded.tokenizer.text(generated[0].tolist()))
    assert [reading.text for reading in loaded.read(FACTS)] == expected
    assert len(set(expected)) == len(FACTS)


def test_t5_reads_under_deepspeed_as_it_does_without(model):
    engine = model("ura-small", engine="deepspeed", precision="fp32")
    assert type(engine.runtime.module).__name__ == "InferenceEngine"
    readings = engine.read(FACTS)
    assert readings == model("ura-small", precision="fp32").read(FACTS)
    assert list(readings[1].logits) == [0, 1]


def test_t5_in_bf16_agrees_with_fp32(model, passages):
    fast, exact = model("ura-small", precision="bf16"), model("ura-small", precision="fp32")
    signs, pooled = stored_agreement(fast, exact, passages[:3])
    assert signs > 0.97
    assert pooled > 0.995


@pytest.mark.parametrize("preset", PRESETS)
def test_cuda_means_deepspeed_in_bf16(preset):
    assert resolve_runtime(PRESETS[preset], RuntimeOptions("cuda")) == RuntimeOptions(
        "cuda", "deepspeed", "bf16"
    )


def test_a_decoder_is_refused_on_onnx():
    with pytest.raises(ManualQAError, match="decoder"):
        resolve_runtime(PRESETS["ura-small"], RuntimeOptions(engine="onnx"))


def test_importing_the_package_turns_runtime_telemetry_off():
    program = "import os, manualqa; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    assert subprocess.check_output([sys.executable, "-c", program], env={}, text=True) == "1\n"
