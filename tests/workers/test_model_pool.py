from contextlib import closing

import pytest
import ray
import torch
import transformers

import manualqa
from manualqa import ManualQAError
from manualqa.answering.llm.choice import object_schema
from manualqa.models.llm.files import model_folder, pin_model
from manualqa.models.llm.local import LocalModel
from manualqa.models.llm.prompts import Prompt
from manualqa.schemas.settings import RuntimeOptions
from manualqa.workers.language_pools import LanguagePools
from manualqa.workers.model_pool import ModelPool
from tests.pipelines.corpus import DISHWASHER, EXAMPLES, FILTER_QUESTION, records, write_questions

FP32 = RuntimeOptions("cpu", precision="fp32")
SCHEMA = object_schema(n={"type": "integer", "minimum": 1, "maximum": 999})
PROMPTS = {
    0: Prompt("", "Where is the fuse?"),
    1: Prompt("Give a number.", "How long does a full charge take, and why?", SCHEMA),
    2: Prompt("Give a number.", "How heavy?", SCHEMA),
}


@pytest.fixture
def small_llama(tmp_path):
    """Random, with a twentieth of its tokens ending a reply."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        model_folder(pin_model("HuggingFaceTB/SmolLM2-135M-Instruct"))
    )
    shape = {"hidden_size": 128, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 4}
    # The first thousand tokens hold the single characters, which JSON needs.
    ends = [2, *(n for n in range(1000, len(tokenizer), 20) if tokenizer.decode([n]).strip().isalpha())]
    torch.manual_seed(0)
    config = transformers.LlamaConfig(
        vocab_size=len(tokenizer),
        initializer_range=0.3,
        eos_token_id=ends,
        max_position_embeddings=4096,
        **shape,
    )
    transformers.LlamaForCausalLM(config).save_pretrained(tmp_path / "llama")
    tokenizer.save_pretrained(tmp_path / "llama")
    return pin_model(str(tmp_path / "llama"))


def test_a_split_model_replies_as_a_whole_one_does_even_after_a_rank_dies(shared_ray, small_llama):
    expected = dict(LocalModel(small_llama, FP32).reply(PROMPTS))
    with closing(ModelPool("reader", small_llama, copies=1, ranks=2, options=FP32, wait_seconds=600)) as pool:
        assert dict(pool.reply(PROMPTS)) == expected
        leader, follower = pool.copies[0].actors
        held = leader.__ray_call__.remote(
            lambda rank: rank.model._model.module.model.layers[0].self_attn.q_proj.weight.shape
        )
        assert tuple(ray.get(held)) == (64, 128)
        ray.kill(follower)
        assert dict(pool.reply(PROMPTS)) == expected
    assert all(reply.text for reply in expected.values())


def test_a_local_reader_answers_from_its_own_actor(example_store, small_llama, tmp_path):
    questions = write_questions(tmp_path / "q.jsonl", [(FILTER_QUESTION, DISHWASHER)])
    summary = manualqa.answer(
        questions,
        example_store,
        tmp_path / "out",
        reader=str(tmp_path / "llama"),
        reader_words=100,
        workers=1,
    )
    assert [record["reader"] for record in records(tmp_path / "out/answers.jsonl")] == ["language_model"]
    assert summary["usage"]["reader"]["input_tokens"] > 300


@pytest.mark.parametrize("role", ["reader", "writer"])
def test_splitting_needs_a_local_model(example_store, tmp_path, role):
    with pytest.raises(ManualQAError, match=f"needs a --{role}"):
        manualqa.answer(EXAMPLES / "questions.jsonl", example_store, tmp_path, **{f"{role}_gpus": 2})


@pytest.mark.parametrize(("gpus", "ranks", "copies"), [(1, 1, 1), (2, 1, 1), (8, 1, 7), (8, 2, 3), (8, 8, 1)])
def test_copies_of_a_reader_leave_one_gpu_if_they_can(gpus, ranks, copies):
    assert LanguagePools({"reader": "any"}, {"reader": ranks}).copies("reader", gpus) == copies


def test_a_model_replies_the_same_when_its_batch_does_not_fit(small_llama, monkeypatch):
    model = LocalModel(small_llama, FP32)
    expected, generate, sizes = dict(model.reply(PROMPTS)), model._model.generate, []

    def on_a_small_gpu(input_ids, **options):
        sizes.append(len(input_ids))
        if len(input_ids) > 1:
            raise torch.OutOfMemoryError
        return generate(input_ids, **options)

    monkeypatch.setattr(model._model, "generate", on_a_small_gpu)
    assert (dict(model.reply(PROMPTS)), sizes) == (expected, [1, 2, 1, 1])
