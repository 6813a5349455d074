"""An instruct model that completes prompts."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
import transformers

from manualqa.models.llm.files import writer_folder
from manualqa.models.pretrained import is_encoder_decoder, load_pretrained
from manualqa.models.runtimes.choice import resolve_torch_runtime
from manualqa.models.runtimes.gpu_memory import TokenBudget
from manualqa.models.runtimes.torch_runtime import on_runtime
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.settings import RuntimeOptions

MAX_NEW_TOKENS = 320
BATCH_TOKENS = {"cpu": 8192, "cuda": 65536}


class LocalWriter:
    def __init__(self, pinned: str, options: RuntimeOptions, ranks: int = 1) -> None:
        folder, self._options = writer_folder(pinned), resolve_torch_runtime(options)
        try:
            self._is_seq2seq = is_encoder_decoder(folder)
            kind: Any = (
                transformers.AutoModelForSeq2SeqLM if self._is_seq2seq else transformers.AutoModelForCausalLM
            )
            model = load_pretrained(kind, folder)
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise ManualQAError(f"--writer {pinned} cannot be loaded: {error}") from None
        self._tokenizer.padding_side = "right" if self._is_seq2seq else "left"
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        ends = model.generation_config.eos_token_id
        self._ends = set(ends if isinstance(ends, list) else [ends])
        self._model: Any = on_runtime(model.eval(), self._options, ranks)
        self._budget = TokenBudget(BATCH_TOKENS[self._options.device], may_shrink=ranks == 1)

    def complete(self, prompts: Sequence[str]) -> list[str]:
        """The model's reply to each prompt; empty if it did not come to an end."""
        tokens = [self._tokens(prompt) for prompt in prompts]
        # A GPU's budget is of memory, which a row's reply takes too.
        growth = MAX_NEW_TOKENS if self._options.device == "cuda" else 0
        lengths = [len(row) + growth for row in tokens]
        replies: dict[int, str] = {}
        for batch, texts in self._budget.run(lengths, lambda rows: self._generate([tokens[i] for i in rows])):
            replies.update(zip(batch, texts, strict=True))
        return [replies[position] for position in range(len(prompts))]

    def _tokens(self, text: str) -> list[int]:
        # Users' text must not be able to open a turn of the conversation.
        for token in self._tokenizer.all_special_tokens:
            text = text.replace(token, " ")
        if self._is_seq2seq or not self._tokenizer.chat_template:
            return list(self._tokenizer(f"{text}\nAnswer:")["input_ids"])
        turn = [{"role": "user", "content": text}]
        return list(self._tokenizer.apply_chat_template(turn, add_generation_prompt=True)["input_ids"])

    @torch.inference_mode()
    def _generate(self, prompts: list[list[int]]) -> list[str]:
        batch = self._tokenizer.pad({"input_ids": prompts}, return_tensors="pt").to(self._options.device)
        rows = self._model.generate(
            **batch, max_new_tokens=MAX_NEW_TOKENS, do_sample=False, pad_token_id=self._tokenizer.pad_token_id
        )
        answers = rows[:, 1 if self._is_seq2seq else batch["input_ids"].shape[1] :].tolist()
        return [
            self._tokenizer.decode(ids, skip_special_tokens=True).strip()
            if self._ends.intersection(ids)
            else ""
            for ids in answers
        ]


@lru_cache(maxsize=1)
def load_writer(pinned: str, options: RuntimeOptions) -> LocalWriter:
    return LocalWriter(pinned, options)
