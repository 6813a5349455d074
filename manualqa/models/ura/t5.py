"""T5 at speed: fused operators, and a decoding step whose tensors never change shape."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad
from transformers.activations import NewGELUActivation
from transformers.models.t5.modeling_t5 import T5LayerNorm

_ALIGNMENT = 8


def use_fused_operators(model: nn.Module) -> None:
    """The same functions and parameter names, each in one kernel where transformers takes up to eight."""
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, T5LayerNorm):
                norm = nn.RMSNorm(len(child.weight), child.variance_epsilon)
                norm.weight = child.weight
                setattr(parent, name, norm)
            elif isinstance(child, NewGELUActivation):
                setattr(parent, name, nn.GELU("tanh"))


def vocabulary_logits(model: Any, states: Tensor) -> Tensor:
    if model.config.scale_decoder_outputs:
        states = states * states.shape[-1] ** -0.5
    logits: Tensor = model.lm_head(states)
    return logits


class DecoderSteps:
    """The decoder, one token at a time. It has `beams` rows for each encoded input, next to each other."""

    def __init__(self, model: Any, hidden: Tensor, mask: Tensor, beams: int, length: int) -> None:
        self._model, self._beams, config = model, beams, model.config
        # Matrix units take a slow path for other lengths.
        padding = -mask.shape[1] % _ALIGNMENT
        self._heads, self._hidden = config.num_heads, pad(hidden, (0, 0, 0, padding))[:, None]
        self._padded = pad(~mask, (0, padding), value=True)[:, None, None]
        shape = config.num_decoder_layers, 2, len(hidden) * beams, config.num_heads, length, config.d_kv
        self._is_static = hidden.is_cuda
        # A CUDA graph reads the whole cache, and masks what is not written yet.
        self._cache = hidden.new_zeros(shape) if self._is_static else hidden.new_empty(shape)
        bias = model.decoder.block[0].layer[0].SelfAttention.compute_bias(length, length)
        future = torch.ones(length, length, dtype=torch.bool, device=hidden.device).triu(1)
        self._bias = bias.masked_fill(future, -torch.inf).contiguous()
        self._position, self._steps = torch.zeros(1, dtype=torch.long, device=hidden.device), 0
        self._graph: _Graph | None = None

    def __call__(self, tokens: Tensor) -> Tensor:
        """The logits of the token that follows each of these."""
        if self._graph:
            logits = self._graph.replay(tokens)
        else:
            logits = self._step(tokens)
            if self._is_static:
                self._graph = _Graph(self._step, tokens)
        self._position += 1
        self._steps += 1
        return logits

    def reorder(self, rows: Tensor) -> None:
        """Row i goes on from what row `rows[i]` has written."""
        written = self._cache[..., : self._steps, :]
        written.copy_(written[:, :, rows])

    def keep(self, inputs: Tensor) -> None:
        rows = (inputs[:, None] * self._beams + torch.arange(self._beams, device=inputs.device)).flatten()
        self._cache[:, :, : len(rows), :, : self._steps] = self._cache[:, :, rows, :, : self._steps]
        self._cache = self._cache[:, :, : len(rows)]
        self._hidden, self._padded, self._graph = self._hidden[inputs], self._padded[inputs], None

    def _step(self, tokens: Tensor) -> Tensor:
        decoder = self._model.decoder
        seen = self._cache.shape[-2] if self._is_static else self._steps + 1
        bias = self._bias.index_select(2, self._position)[..., :seen]
        state = decoder.embed_tokens(tokens)
        for block, cache in zip(decoder.block, self._cache, strict=True):
            own, cross, feed = block.layer
            state = state + self._attend_to_self(own.SelfAttention, own.layer_norm(state), cache, bias)
            state = state + self._attend_to_input(cross.EncDecAttention, cross.layer_norm(state))
            state = feed(state)
        return vocabulary_logits(self._model, decoder.final_layer_norm(state))

    def _attend_to_self(self, attention: Any, state: Tensor, cache: Tensor, bias: Tensor) -> Tensor:
        query, key, value = (
            project(state).view(len(state), self._heads, 1, -1)
            for project in (attention.q, attention.k, attention.v)
        )
        cache.index_copy_(3, self._position, torch.stack([key, value]))
        keys, values = cache[..., : bias.shape[-1], :]
        # The fused kernels work in tiles of many queries, and here each head has one.
        mixed = (query @ keys.mT + bias).softmax(-1) @ values
        output: Tensor = attention.o(mixed.reshape(len(state), -1))
        return output

    def _attend_to_input(self, attention: Any, state: Tensor) -> Tensor:
        """The key weights go onto the query, and the value weights onto the result. All layers, heads and
        beams then read the one encoding, where each layer would keep keys and values of twice its size."""
        rows, width = state.shape
        keys, values = (layer.weight.view(self._heads, -1, width) for layer in (attention.k, attention.v))
        query = attention.q(state).view(rows, self._heads, -1).transpose(0, 1) @ keys
        query = query.transpose(0, 1).reshape(len(self._hidden), 1, -1, width)
        scores = (query @ self._hidden.mT).masked_fill_(self._padded, -torch.inf)
        mixed = (scores.softmax(-1) @ self._hidden).view(rows, self._heads, width)
        output: Tensor = attention.o((mixed.transpose(0, 1) @ values.mT).transpose(0, 1).reshape(rows, -1))
        return output


class _Graph:
    """A step recorded as one CUDA graph, since launching its hundreds of kernels outlasts running them."""

    # Each graph takes over the memory of the one before, which must live until then.
    _latest: "torch.cuda.CUDAGraph | None" = None
    _stream: "torch.cuda.Stream | None" = None

    def __init__(self, step: Any, tokens: Tensor) -> None:
        self._tokens, self._graph = tokens.clone(), torch.cuda.CUDAGraph()
        _Graph._stream = _Graph._stream or torch.cuda.Stream()
        # Not `torch.cuda.graph`, which empties the allocator's cache each time.
        with torch.cuda.stream(_Graph._stream):
            self._graph.capture_begin(pool=_Graph._latest.pool() if _Graph._latest else None)
            self._logits: Tensor = step(self._tokens)
            self._graph.capture_end()
        _Graph._latest = self._graph

    def replay(self, tokens: Tensor) -> Tensor:
        self._tokens.copy_(tokens)
        self._graph.replay()
        return self._logits
