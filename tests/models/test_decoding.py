from itertools import product

import pytest
import torch
import transformers

from manualqa.models.ura.decoding import decode
from manualqa.models.ura.t5 import use_fused_operators

END, VOCABULARY = 1, 5


@pytest.fixture(scope="module")
def t5():
    torch.manual_seed(3)
    shape = {"d_model": 16, "d_kv": 4, "d_ff": 32, "num_layers": 2, "num_heads": 2, "initializer_factor": 3.0}
    config = transformers.T5Config(
        vocab_size=VOCABULARY, feed_forward_proj="gated-gelu", decoder_start_token_id=0, **shape
    )
    model = transformers.T5ForConditionalGeneration(config).eval().requires_grad_(False)
    model.lm_head.weight = torch.nn.Parameter(torch.randn(VOCABULARY, 16), requires_grad=False)
    return model


@pytest.fixture(scope="module")
def inputs():
    hidden = torch.randn(12, 6, 16, generator=torch.manual_seed(1))
    return hidden, torch.arange(6) < torch.arange(12)[:, None] % 6 + 1


def likeliest(t5, hidden, mask, longest):
    """Of every answer that there is, by mean log probability."""
    others = [token for token in range(VOCABULARY) if token != END]
    answers = [[*start, END] for length in range(longest) for start in product(others, repeat=length)]
    answers += map(list, product(others, repeat=longest))

    def loss(answer):
        return t5(
            encoder_outputs=(hidden[None],), attention_mask=mask[None], labels=torch.tensor([answer])
        ).loss

    return [token for token in min(answers, key=loss) if token != END]


def test_enough_beams_find_the_likeliest_answer_where_greedy_does_not(t5, inputs):
    expected = [likeliest(t5, *one, 2) for one in zip(*inputs, strict=True)]
    assert decode(t5, *inputs, VOCABULARY, range(3)) == expected
    assert decode(t5, *inputs, 1, range(3)) != expected


def test_beams_agree_with_transformers_at_a_fixed_length(t5, inputs):
    hidden, mask = inputs
    encoded = transformers.modeling_outputs.BaseModelOutput(hidden)
    lengths = {"min_new_tokens": 9, "max_new_tokens": 9, "renormalize_logits": True}
    expected = t5.generate(encoder_outputs=encoded, attention_mask=mask, num_beams=3, **lengths)
    assert decode(t5, hidden, mask, 3, range(9, 10)) == expected[:, 1:].tolist()


@pytest.mark.parametrize("beams", [1, 3])
def test_an_answer_does_not_depend_on_its_batch_or_padding(t5, inputs, beams):
    alone = [
        decode(t5, hidden[None, mask], mask[None, mask], beams, range(20))[0]
        for hidden, mask in zip(*inputs, strict=True)
    ]
    assert decode(t5, *inputs, beams, range(20)) == alone
    assert len(set(map(len, alone))) > 1


def test_fused_operators_compute_the_same(t5):
    ids = torch.tensor([[2, 3, 4, 1]])
    fused = transformers.T5ForConditionalGeneration(t5.config).eval()
    fused.encoder.load_state_dict(t5.encoder.state_dict())
    use_fused_operators(fused)
    assert any(isinstance(module, torch.nn.RMSNorm) for module in fused.modules())
    torch.testing.assert_close(fused.encoder(ids)[0], t5.encoder(ids)[0], atol=1e-3, rtol=1e-3)
