"""A Hugging Face instruct model in this process."""

import copy
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import torch
import transformers

from manualqa.models.llm.constraints import SchemaConstraint, grammar_tokenizer
from manualqa.models.llm.files import model_folder, takes_images
from manualqa.models.llm.inputs import PromptEncoder
from manualqa.models.llm.prompts import Prompt, Reply
from manualqa.models.pretrained import is_encoder_decoder, load_pretrained
from manualqa.models.runtimes.choice import resolve_torch_runtime
from manualqa.models.runtimes.gpu_memory import TokenBudget
from manualqa.models.runtimes.torch_runtime import DTYPES, on_runtime
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.settings import RuntimeOptions

MAX_TEXT_TOKENS = 320
# A list of many regions or questions is long, and one that is cut off is lost whole.
MAX_JSON_TOKENS = 1024
# On a CPU, padding costs more than a batch saves, so a long prompt runs alone.
BATCH_TOKENS = {"cpu": 4096, "cuda": 65536}
# A CPU computes the masked half of attention too. Read in chunks of this size, most of that half is left out.
CPU_PREFILL_TOKENS = 512


class LocalModel:
    def __init__(self, pinned: str, options: RuntimeOptions, ranks: int = 1) -> None:
        folder, self._options = model_folder(pinned), resolve_torch_runtime(options)
        self._name = pinned
        try:
            self._is_seq2seq, self._takes_images = is_encoder_decoder(folder), takes_images(pinned)
            model = load_pretrained(self._kind(), folder, dtype=DTYPES[self._options.precision])
            self._encoder = PromptEncoder(folder, self._is_seq2seq, self._takes_images)
        except (OSError, ValueError, ImportError) as error:
            raise ManualQAError(f"{pinned} cannot be loaded: {error}") from None
        ends = model.generation_config.eos_token_id or self._encoder.tokenizer.eos_token_id
        self._ends = set(ends if isinstance(ends, list) else [ends])
        self._config = model.config.get_text_config(decoder=True)
        self._model: Any = on_runtime(model.eval(), self._options, ranks)
        self._budget = TokenBudget(BATCH_TOKENS[self._options.device], may_shrink=ranks == 1)
        self._prefix_cache = lru_cache(4)(self._read_prefix)

    def reply(self, prompts: Mapping[int, Prompt]) -> Iterator[tuple[int, Reply]]:
        if self._is_seq2seq and any(prompt.schema for prompt in prompts.values()):
            raise ManualQAError(f"{self._name} is a sequence-to-sequence model, and can only be a --writer")
        # A batch shares its instructions, and either all of its prompts have a schema or none has.
        groups: dict[tuple[str, bool], dict[int, list[int]]] = defaultdict(dict)
        for number, prompt in prompts.items():
            tokens = self._encoder.tokens(prompt)
            if too_long := self._refusal(prompt, len(tokens)):
                yield number, too_long
            elif prompt.images and self._takes_images:
                yield number, self._reply_with_images(prompt)
            else:
                groups[prompt.instructions, prompt.schema is None][number] = tokens
        for (instructions, _), group in groups.items():
            yield from self._reply_in_batches(group, prompts, instructions)

    def _reply_in_batches(
        self, tokens: Mapping[int, list[int]], prompts: Mapping[int, Prompt], instructions: str
    ) -> Iterator[tuple[int, Reply]]:
        numbers = list(tokens)

        def work(places: list[int]) -> dict[int, Reply]:
            batch = [numbers[place] for place in places]
            inputs = self._inputs([tokens[number] for number in batch], instructions)
            return dict(zip(batch, self._generate(inputs, [prompts[n] for n in batch]), strict=True))

        # A GPU's budget is of memory, which a row's reply takes too.
        growth = _longest_reply(prompts[numbers[0]]) if self._options.device == "cuda" else 0
        for _, replies in self._budget.run([len(row) + growth for row in tokens.values()], work):
            yield from replies.items()

    def _kind(self) -> Any:
        if self._takes_images:
            return transformers.AutoModelForImageTextToText
        return transformers.AutoModelForSeq2SeqLM if self._is_seq2seq else transformers.AutoModelForCausalLM

    def _refusal(self, prompt: Prompt, tokens: int) -> Reply | None:
        context = getattr(self._config, "max_position_embeddings", None)
        if context is None or tokens + _longest_reply(prompt) <= context:
            return None
        return Reply(error=f"the prompt and a reply do not fit into the model's {context:,} tokens")

    def _reply_with_images(self, prompt: Prompt) -> Reply:
        inputs = self._encoder.with_images(prompt).to(self._options.device, DTYPES[self._options.precision])
        if self._refusal(prompt, inputs["input_ids"].shape[1]):
            inputs = self._inputs([self._encoder.tokens(prompt)], prompt.instructions)
        return self._generate(inputs, [prompt])[0]

    def _inputs(self, rows: Sequence[list[int]], instructions: str) -> dict[str, Any]:
        """Padding goes between the cached prefix and the rest, so that all rows end together."""
        prefix, cache = self._prefix_cache(instructions)
        if any(row[: len(prefix)] != prefix for row in rows):
            prefix, cache = [], None
        width, pad = max(map(len, rows)), self._encoder.tokenizer.pad_token_id
        ids, mask = [], []
        for row in rows:
            cut, gap = len(row) if self._is_seq2seq else len(prefix), width - len(row)
            ids.append(row[:cut] + [pad] * gap + row[cut:])
            mask.append([1] * cut + [0] * gap + [1] * (len(row) - cut))
        inputs: dict[str, Any] = {"input_ids": self._tensor(ids), "attention_mask": self._tensor(mask)}
        if cache is not None:
            inputs["cache"] = copy.deepcopy(cache)
            inputs["cache"].batch_repeat_interleave(len(rows))
            if self._options.device == "cpu":
                inputs["prefill_chunk_size"] = CPU_PREFILL_TOKENS
        return inputs

    @torch.no_grad()
    def _read_prefix(self, instructions: str) -> tuple[list[int], Any]:
        if not instructions or self._is_seq2seq or self._takes_images:
            return [], None
        prefix = self._encoder.shared_prefix(instructions)
        cache = self._model(input_ids=self._tensor([prefix]), use_cache=True).get("cache")
        # A sliding window or a recurrent layer would count the padding that follows the prefix.
        layers = getattr(cache, "layers", [None])
        is_plain = all(type(layer) is transformers.cache_utils.DynamicLayer for layer in layers)
        return (prefix, cache) if is_plain else ([], None)

    @torch.no_grad()
    def _generate(self, inputs: Mapping[str, Any], prompts: Sequence[Prompt]) -> list[Reply]:
        """A reply that does not come to an end is empty."""
        schemas = [prompt.schema for prompt in prompts if prompt.schema]
        constraints = [SchemaConstraint(self._grammar_tokenizer, schemas)] if schemas else []
        rows = self._model.generate(
            **inputs,
            logits_processor=transformers.LogitsProcessorList(constraints),
            max_new_tokens=_longest_reply(prompts[0]),
            do_sample=False,
            num_beams=1,
            # A reply should repeat the prompt's words and numbers.
            repetition_penalty=1.0,
            pad_token_id=self._encoder.tokenizer.pad_token_id,
        )
        written = rows[:, 1 if self._is_seq2seq else inputs["input_ids"].shape[1] :].tolist()
        replies = []
        for ids, read in zip(written, inputs["attention_mask"].sum(dim=1).tolist(), strict=True):
            end = next((place for place, token in enumerate(ids) if token in self._ends), None)
            text = "" if end is None else self._encoder.tokenizer.decode(ids[:end], skip_special_tokens=True)
            replies.append(Reply(text.strip(), None, read, len(ids) if end is None else end + 1))
        return replies

    @cached_property
    def _grammar_tokenizer(self) -> Any:
        return grammar_tokenizer(self._encoder.tokenizer, self._config.vocab_size, self._ends)

    def _tensor(self, rows: Sequence[Sequence[int]]) -> torch.Tensor:
        return torch.tensor(rows, device=self._options.device)


def _longest_reply(prompt: Prompt) -> int:
    return MAX_JSON_TOKENS if prompt.schema else MAX_TEXT_TOKENS


@lru_cache(maxsize=2)
def load_local_model(pinned: str, options: RuntimeOptions) -> LocalModel:
    return LocalModel(pinned, options)
