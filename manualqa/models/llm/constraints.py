"""Constrained decoding: at each step, only the tokens that keep the reply within its JSON schema."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import llguidance
import llguidance.hf
import torch
import transformers

# One fixed spacing, or a model could go on writing blanks for ever.
_SPACING: Any = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


def grammar_tokenizer(tokenizer: Any, vocabulary: int, ends: Collection[int]) -> llguidance.LLTokenizer:
    return llguidance.hf.from_tokenizer(tokenizer, max(vocabulary, len(tokenizer)), sorted(ends))


class SchemaConstraint(transformers.LogitsProcessor):
    """For one call of greedy `generate`, with a schema for each row."""

    def __init__(self, tokenizer: llguidance.LLTokenizer, schemas: Sequence[Mapping[str, Any]]) -> None:
        grammars = [
            llguidance.LLMatcher.grammar_from_json_schema(json.dumps(schema), overrides=_SPACING)
            for schema in schemas
        ]
        self._matchers = [llguidance.LLMatcher(tokenizer, grammar, log_level=0) for grammar in grammars]
        self._has_begun = False

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        if self._has_begun:
            for matcher, token in zip(self._matchers, input_ids[:, -1].tolist(), strict=True):
                if not matcher.is_stopped():
                    matcher.consume_token(token)
        self._has_begun = True
        # A byte for each token, zero where it is forbidden. A finished row may only end.
        biases = bytearray().join(matcher.compute_logit_bias() for matcher in self._matchers)
        allowed = torch.frombuffer(biases, dtype=torch.uint8).view(len(self._matchers), -1)
        return scores.masked_fill(allowed[:, : scores.shape[1]].to(scores.device) == 0, -torch.inf)
