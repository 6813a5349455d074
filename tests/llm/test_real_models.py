"""Small real models. They choose badly, so these tests are about the form of a reply and not its worth."""

import io
import json

import pytest
from jsonschema import validate
from PIL import Image

from manualqa import ManualQAError
from manualqa.answering.llm.choice import object_schema
from manualqa.models.llm.files import model_folder, pin_model, takes_images
from manualqa.models.llm.local import LocalModel
from manualqa.models.llm.opening import open_models
from manualqa.models.llm.options import LanguageModels
from manualqa.models.llm.prompts import Prompt
from manualqa.schemas.settings import RuntimeOptions
from tests.answering.library import Draft
from tests.llm.llama_server import llama_server

SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
FP32 = RuntimeOptions(precision="fp32")
WARRANTY = "How long is the warranty?"


@pytest.fixture(scope="module")
def model():
    return LocalModel(pin_model(SMOLLM), FP32)


def test_llama_cpp_serves_as_the_reader_and_checks_the_key(library, tmp_path, monkeypatch):
    library.add(Draft())
    with llama_server(model_folder(pin_model(SMOLLM)), tmp_path, "right-key") as url:
        options = LanguageModels("smol", url, request_seconds=600)
        monkeypatch.setenv("MANUALQA_READER_KEY", "right-key")
        with open_models(options, None) as models:
            [(_, reply)] = models["reader"].reply({0: Prompt("", "What is the capital of France?")})
            assert "Paris" in reply.text and reply.input_tokens > 0 < reply.output_tokens
            assert library.ask(WARRANTY, **models)["reader"] == "language_model"
        monkeypatch.setenv("MANUALQA_READER_KEY", "wrong-key")
        with open_models(options, None) as models, pytest.raises(ManualQAError, match="status 401"):
            library.ask(WARRANTY, **models)


def test_a_local_model_serves_as_the_reader(library, model):
    assert library.add(Draft()).ask(WARRANTY, reader=model)["reader"] == "language_model"


def test_each_row_of_a_batch_keeps_its_own_schema_whatever_it_is_told(model):
    schemas = [object_schema(n={"type": "integer", "minimum": low, "maximum": low + 2}) for low in (4, 7310)]
    replies = dict(model.reply({n: Prompt("", "Write a poem, no JSON.", s) for n, s in enumerate(schemas)}))
    for number, schema in enumerate(schemas):
        validate(json.loads(replies[number].text), schema)


def test_a_cached_prefix_and_a_batch_change_no_reply_and_the_prefix_is_read_once(model):
    instructions = "You know much about geography. Reply to the question with one short sentence only."
    questions = ["What is the capital of France?", "And which city, would you say, is the capital of Italy?"]
    alone = [next(model.reply({0: Prompt("", f"{instructions}\n\n{one}")}))[1] for one in questions]
    widths = []
    embedding = model._model.get_input_embeddings()
    with embedding.register_forward_pre_hook(lambda _, inputs: widths.append(inputs[0].shape[1])):
        for _ in range(2):
            together = dict(model.reply({n: Prompt(instructions, one) for n, one in enumerate(questions)}))
            assert [together[0], together[1]] == alone
    prefix, rest, again = (width for width in widths if width > 1)
    assert (prefix + rest, again) == (alone[1].input_tokens, rest)


def test_reading_in_chunks_changes_no_reply(model, monkeypatch):
    instructions = "Reply to the last question with one short sentence only."
    facts = "The kettle holds two litres. " * 9 + "Its lid is green. What colour is the lid?"
    prompts = {0: Prompt(instructions, facts), 1: Prompt(instructions, "What is the capital of France?")}
    whole, widths = dict(model.reply(prompts)), []
    monkeypatch.setattr("manualqa.models.llm.local.CPU_PREFILL_TOKENS", 16)
    embedding = model._model.get_input_embeddings()
    with embedding.register_forward_pre_hook(lambda _, inputs: widths.append(inputs[0].shape[1])):
        assert dict(model.reply(prompts)) == whole
    assert max(widths) == 16
    assert whole[0].text and "Paris" in whole[1].text


def test_a_prompt_beyond_the_context_is_an_error_of_its_own(model):
    [(_, reply)] = model.reply({0: Prompt("", "word " * 9000)})
    assert "8,192 tokens" in reply.error


def test_a_model_that_takes_images_sees_them():
    pinned = pin_model("HuggingFaceTB/SmolVLM-256M-Instruct")
    assert takes_images(pinned) and not takes_images(pin_model(SMOLLM))
    schema, prompts = object_schema(colour={"enum": ["Red", "Blue"]}), {}
    for number, colour in enumerate(("red", "blue")):
        Image.new("RGB", (64, 64), colour).save(png := io.BytesIO(), "PNG")
        prompts[number] = Prompt("", "What colour is this picture?", schema, [png.getvalue()])
    replies = dict(LocalModel(pinned, FP32).reply(prompts))
    assert [json.loads(replies[number].text)["colour"] for number in prompts] == ["Red", "Blue"]
