import pytest
import ray
import torch
import transformers

import manualqa
from manualqa import ManualQAError
from manualqa.models.llm.files import pin_writer, writer_folder
from manualqa.models.llm.local import LocalWriter
from manualqa.schemas.settings import RuntimeOptions
from manualqa.workers.engine.executor import Compute, Executor
from tests.pipelines.corpus import EXAMPLES

PROMPTS = ["Where is the fuse?", "How long does a full charge take, and why?"]


@pytest.fixture
def small_llama(tmp_path):
    """Random, with a twentieth of its tokens ending a reply."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        writer_folder(pin_writer("HuggingFaceTB/SmolLM2-135M-Instruct"))
    )
    shape = {"hidden_size": 128, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 4}
    ends = list(range(2, len(tokenizer), 20))
    torch.manual_seed(0)
    config = transformers.LlamaConfig(
        vocab_size=len(tokenizer), initializer_range=0.3, eos_token_id=ends, **shape
    )
    transformers.LlamaForCausalLM(config).save_pretrained(tmp_path / "llama")
    tokenizer.save_pretrained(tmp_path / "llama")
    return pin_writer(str(tmp_path / "llama"))


def test_a_writer_split_over_two_ranks_replies_as_a_whole_one_does(shared_ray, small_llama):
    expected = LocalWriter(small_llama, RuntimeOptions(precision="fp32")).complete(PROMPTS)
    with Executor.open(
        Compute(runtime=RuntimeOptions(precision="fp32"), writer_gpus=2), small_llama
    ) as cluster:
        cluster.start(None)
        writer = cluster.remote_writer()
        assert writer.complete(PROMPTS) == expected
        held = writer.leader.__ray_call__.remote(
            lambda rank: rank._writer._model.module.model.layers[0].self_attn.q_proj.weight.shape
        )
        assert tuple(ray.get(held)) == (64, 128)
    assert all(expected)


def test_splitting_needs_a_writer(example_store, tmp_path):
    with pytest.raises(ManualQAError, match="needs a --writer"):
        manualqa.answer(EXAMPLES / "questions.jsonl", example_store, tmp_path, writer_gpus=2)


def test_a_writer_replies_the_same_when_its_batch_does_not_fit(small_llama, monkeypatch):
    writer = LocalWriter(small_llama, RuntimeOptions(precision="fp32"))
    expected, generate, sizes = writer.complete(PROMPTS), writer._model.generate, []

    def on_a_small_gpu(input_ids, **options):
        sizes.append(len(input_ids))
        if len(input_ids) > 1:
            raise torch.OutOfMemoryError
        return generate(input_ids, **options)

    monkeypatch.setattr(writer._model, "generate", on_a_small_gpu)
    assert (writer.complete(PROMPTS), sizes) == (expected, [2, 1, 1])
