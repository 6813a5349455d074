"""Against values worked out from the papers' equations, with pencil or with loops."""

from math import exp, log

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from manualqa.models.ura import losses

EAST, NORTH, BETWEEN, WEST = [1.0, 0.0], [0.0, 1.0], [0.6, 0.8], [-1.0, 0.0]


def everything(vectors):
    return torch.ones(vectors.shape[:-1], dtype=torch.bool)


def test_token_scores_are_means_of_best_cosines():
    question, page = torch.tensor([[EAST, NORTH]]), torch.tensor([[EAST, BETWEEN, WEST]])
    to_page, to_question = losses.token_scores(question, everything(question), page, everything(page))
    assert to_page.item() == approx((1 + 0.8) / 2)
    assert to_question.item() == approx((1 + 0.8 + 0) / 3)


def test_pooled_scores_are_cosines_of_means():
    question, page = torch.tensor([[EAST, NORTH]]), torch.tensor([[BETWEEN, WEST]])
    score = losses.pooled_scores(question, everything(question), page, torch.tensor([[True, False]]))
    assert score.item() == approx(1.4 / 2**0.5)


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(1, 6), min_size=4, max_size=4), st.integers(0, 999))
def test_padding_changes_no_score(lengths, seed):
    vectors = torch.nn.functional.normalize(torch.randn(4, 7, 3, generator=torch.manual_seed(seed)), dim=-1)
    mask = torch.arange(7) < torch.tensor(lengths)[:, None]
    to_page, to_question = losses.token_scores(vectors[:2], mask[:2], vectors[2:], mask[2:])
    by_region = losses.region_scores(vectors[:2], mask[:2], vectors[2:].expand(2, -1, -1, -1), mask[2:][None])
    for i in range(2):
        for j in range(2):
            cosines = vectors[i, : lengths[i]] @ vectors[2 + j, : lengths[2 + j]].T
            assert to_page[i, j].item() == approx(cosines.amax(1).mean().item(), abs=1e-6)
            assert by_region[i, j].item() == approx(cosines.amax(1).mean().item(), abs=1e-6)
            assert to_question[i, j].item() == approx(cosines.amax(0).mean().item(), abs=1e-6)


TO_PAGE = torch.tensor([[0.50, 0.49, 0.48], [0.47, 0.50, 0.51]])
TO_QUESTION = torch.tensor([[0.30, 0.33, 0.90], [0.29, 0.31, 0.90]])


def test_nce_runs_both_ways_at_a_temperature_of_a_hundredth():
    # The third page is a hard negative, and has no question of its own.
    forward = log(1 + exp(-1) + exp(-2)) + log(exp(-3) + 1 + exp(1))
    backward = log(1 + exp(-1)) + log(exp(2) + 1)
    loss = losses.nce_loss(TO_PAGE, TO_QUESTION, torch.eye(2, 3).bool())
    assert loss.item() == approx((forward / 2 + backward / 2) / 2, abs=1e-4)


def test_two_questions_on_one_page_are_not_each_others_negatives():
    one_page = torch.tensor([[True, True, False], [True, True, False]])
    forward = log(1 + exp(-2)) + log(1 + exp(1))
    assert losses.nce_loss(TO_PAGE, TO_QUESTION, one_page).item() == approx((forward / 2 + 0) / 2, abs=1e-4)


def test_contrast_is_the_right_regions_negative_log_likelihood():
    # The second question has one negative, and the third no labelled region.
    present = torch.tensor([[True, True, True], [True, True, False], [False, False, False]])
    scores = torch.cat([TO_PAGE, torch.zeros(1, 3)]).requires_grad_()
    loss = losses.contrast_loss(scores, present)
    assert loss.item() == approx((log(1 + exp(-1) + exp(-2)) + log(1 + exp(3))) / 2, abs=1e-4)
    loss.backward()
    assert scores.grad[~present].tolist() == [0] * 4


def test_text_loss_is_the_mean_negative_log_probability():
    logits = torch.tensor([[0.5, 0.25, 0.25], [0.1, 0.1, 0.8], [0.3, 0.3, 0.4]]).log()
    loss = losses.text_loss(logits, torch.tensor([0, 2, losses.IGNORED]))
    assert loss.item() == approx(-(log(0.5) + log(0.8)) / 2)


def test_selection_loss_is_cross_entropy_on_markers_alone():
    logits = torch.tensor([[0.9, 0.5, 0.2]]).logit()
    loss = losses.selection_loss(logits, torch.tensor([[1, losses.IGNORED, 0]]))
    assert loss.item() == approx(-(log(0.9) + log(0.8)) / 2)


def test_distillation_is_the_divergence_from_the_teacher():
    student, teacher = torch.tensor([[0.5, 0.5, 0.9]]).log(), torch.tensor([[0.8, 0.2, 0.3]]).log()
    loss = losses.distillation_loss(student, teacher, torch.tensor([[True, True, False]]))
    assert loss.item() == approx(0.8 * log(0.8 / 0.5) + 0.2 * log(0.2 / 0.5), abs=1e-6)


@pytest.mark.parametrize("loss", [losses.text_loss, lambda x, y: losses.selection_loss(x[:, 0], y)])
def test_a_batch_without_labels_costs_nothing(loss):
    assert loss(torch.ones(2, 3), torch.full((2,), losses.IGNORED)).item() == 0
