"""The scores and losses of the MPMQA paper (equations 8 to 16) and of the region-retrieval thesis."""

import torch
from torch import Tensor
from torch.nn import functional

from manualqa.schemas.training import TEMPERATURE

# The target of a token or marker that counts for nothing.
IGNORED = -100
# Below every cosine.
_ABSENT = -2.0


def token_scores(questions: Tensor, asked: Tensor, pages: Tensor, shown: Tensor) -> tuple[Tensor, Tensor]:
    """Question-to-page and page-to-question scores, each [questions, pages] (equations 8 to 10).

    The vectors are [rows, tokens, width], of unit length. `asked` and `shown` mark the tokens that count.
    """
    cosines = torch.einsum("qiw,pjw->qpij", questions, pages)
    asked, shown = asked[:, None], shown[None]
    best_in_page = cosines.masked_fill(~shown[:, :, None], _ABSENT).max(3).values
    best_in_question = cosines.masked_fill(~asked[..., None], _ABSENT).max(2).values
    return _mean(best_in_page, asked), _mean(best_in_question, shown)


def pooled_scores(questions: Tensor, asked: Tensor, pages: Tensor, shown: Tensor) -> Tensor:
    """The cosine of the two sides' mean vectors: the paper's global features."""
    left, right = (
        functional.normalize((vectors * counted[..., None]).sum(1), dim=-1)
        for vectors, counted in ((questions, asked), (pages, shown))
    )
    return left @ right.T


def region_scores(questions: Tensor, asked: Tensor, regions: Tensor, shown: Tensor) -> Tensor:
    """Equation 9 for each question's own candidates. `regions` is [questions, candidates, tokens, width]."""
    cosines = torch.einsum("qiw,qcjw->qcij", questions, regions)
    return _mean(cosines.masked_fill(~shown[:, :, None], _ABSENT).max(3).values, asked[:, None])


def nce_loss(
    to_page: Tensor, to_question: Tensor, answers: Tensor, temperature: float = TEMPERATURE
) -> Tensor:
    """Equations 11 and 12. Column i is question i's page, and further columns are hard negatives.

    `answers[i, j]` says that page j answers question i, and so is no negative of it.
    """
    count = len(to_page)
    own = torch.arange(count, device=to_page.device)
    no_negative = answers & (own[:, None] != torch.arange(answers.shape[1], device=own.device))
    forward, backward = (s.masked_fill(no_negative, -torch.inf) / temperature for s in (to_page, to_question))
    return (functional.cross_entropy(forward, own) + functional.cross_entropy(backward[:, :count].T, own)) / 2


def contrast_loss(scores: Tensor, present: Tensor, temperature: float = TEMPERATURE) -> Tensor:
    """The negative log likelihood of column 0, the right region, among a question's candidates."""
    counted = present[:, 0]
    logits = (scores / temperature).masked_fill(~present & counted[:, None], -torch.inf)
    return _mean(-logits.log_softmax(1)[:, 0], counted)


def text_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Equation 14, over the batch's tokens. `logits` is [tokens, vocabulary]."""
    total = functional.cross_entropy(logits.float(), targets, ignore_index=IGNORED, reduction="sum")
    return total / (targets != IGNORED).sum().clamp(min=1)


def selection_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Equation 16, over the batch's region markers."""
    losses = functional.binary_cross_entropy_with_logits(logits, (targets == 1).float(), reduction="none")
    return _mean(losses.flatten(), targets.flatten() != IGNORED)


def distillation_loss(logits: Tensor, teacher: Tensor, present: Tensor) -> Tensor:
    """How far the student's shares among each question's candidates are from the teacher's."""
    student, wanted = (side.masked_fill(~present, -1e4).log_softmax(1) for side in (logits, teacher))
    return functional.kl_div(student, wanted, log_target=True, reduction="batchmean")


def _mean(values: Tensor, counted: Tensor) -> Tensor:
    return values.masked_fill(~counted, 0).sum(-1) / counted.sum(-1).clamp(min=1)
