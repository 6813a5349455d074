"""A prompt as the tokens, and the pixels, of one Hugging Face model."""

import io
from itertools import takewhile
from pathlib import Path
from typing import Any

import transformers
from PIL import Image

from manualqa.models.llm.prompts import Prompt


class PromptEncoder:
    def __init__(self, folder: Path, is_seq2seq: bool, takes_images: bool) -> None:
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token
        self._processor: Any = (
            transformers.AutoProcessor.from_pretrained(folder, trust_remote_code=False)
            if takes_images
            else None
        )
        if self._processor and hasattr(self._processor.image_processor, "do_image_splitting"):
            # Or a small figure would be enlarged and cut into tiles, for many times the tokens.
            self._processor.image_processor.do_image_splitting = False
        self._has_turns = takes_images or (not is_seq2seq and bool(self.tokenizer.chat_template))
        marks = (token.content for token in self.tokenizer.added_tokens_decoder.values() if token.special)
        self._special_tokens = sorted({*self.tokenizer.all_special_tokens, *marks})

    def tokens(self, prompt: Prompt) -> list[int]:
        """Without its images."""
        text = self._text(prompt._replace(images=()))
        return list(self.tokenizer(text, add_special_tokens=not self._has_turns)["input_ids"])

    def shared_prefix(self, instructions: str) -> list[int]:
        """The tokens that every prompt with these instructions begins with."""
        first, second = (self.tokens(Prompt(instructions, message)) for message in ("A", "?"))
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
        # The last of them may merge with the first letter of a message.
        return [token for token, _ in shared][:-1]

    def with_images(self, prompt: Prompt) -> Any:
        images = [Image.open(io.BytesIO(image)).convert("RGB") for image in prompt.images]
        return self._processor(
            text=[self._text(prompt)], images=[images], add_special_tokens=False, return_tensors="pt"
        )

    def _text(self, prompt: Prompt) -> str:
        # One turn, because some models have no system role.
        text = "\n\n".join(filter(None, (prompt.instructions, prompt.message)))
        # Users' text must not be able to open a turn of the conversation.
        for token in self._special_tokens:
            text = text.replace(token, " ")
        if not self._has_turns:
            return f"{text}\nAnswer:"
        parts = [*({"type": "image"} for _ in prompt.images), {"type": "text", "text": text}]
        turns = [{"role": "user", "content": parts if self._processor else text}]
        return str(
            (self._processor or self.tokenizer).apply_chat_template(
                turns, add_generation_prompt=True, tokenize=False, enable_thinking=False
            )
        )
