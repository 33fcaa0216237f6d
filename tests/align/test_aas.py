from itertools import combinations

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp
from scipy.stats import betabinom

from espnet_shadower.align import AASAligner
from espnet_shadower.align.lattice import log_prior, sum_and_search


def batch(source_lengths, target_lengths):
    torch.manual_seed(0)
    source = torch.randn(len(source_lengths), max(source_lengths), 5, dtype=torch.float64)
    target = torch.randn(len(target_lengths), max(target_lengths), 3, dtype=torch.float64)
    aligner = AASAligner(5, 3, width=4).double()
    return aligner, source, torch.tensor(source_lengths), target, torch.tensor(target_lengths)


def test_the_prior_is_the_beta_binomial():
    frames = np.arange(1, 10)[:, None]
    assert np.allclose(log_prior(9, 4), betabinom.logpmf(np.arange(4), 3, frames, 10 - frames))


@given(st.integers(1, 4), st.integers(0, 4), st.integers(0, 99), st.sampled_from([0.0, 1.0]))
def test_sum_and_search_match_brute_force(tokens, extra, seed, weight):
    frames = tokens + extra
    log_probs = (
        -np.random.default_rng(seed).integers(3, size=(frames, tokens)).astype(float)
    )  # ties
    scores = log_probs + weight * log_prior(frames, tokens)
    paths = [
        np.searchsorted(cuts, np.arange(frames), "right").tolist()
        for cuts in combinations(range(1, frames), tokens - 1)
    ]
    totals = [scores[np.arange(frames), path].sum() for path in paths]
    total, _, best = sum_and_search(log_probs[None], np.array([tokens]), np.array([frames]), weight)
    assert total[0] == pytest.approx(logsumexp(totals))
    assert totals[paths.index(best[0].tolist())] == pytest.approx(max(totals))


@pytest.mark.parametrize("target_lengths", [[7, 5], [2, 1]])
def test_the_gradient_matches_finite_differences(target_lengths):
    aligner, source, source_lengths, target, lengths = batch([4, 3], target_lengths)
    inputs = source.requires_grad_(), target.requires_grad_()
    assert torch.autograd.gradcheck(
        lambda x, y: aligner(x, source_lengths, y, lengths).loss, inputs
    )


def test_padding_changes_nothing():
    aligner, source, source_lengths, target, target_lengths = batch([9, 4], [20, 11])
    source[1, 4:], target[1, 11:] = torch.nan, torch.nan
    together = aligner(source, source_lengths, target, target_lengths)
    alone = [
        aligner(source[i, None, :n], n[None], target[i, None, :m], m[None])
        for i, (n, m) in enumerate(zip(source_lengths, target_lengths, strict=True))
    ]
    assert torch.allclose(together.loss, (alone[0].loss + alone[1].loss) / 2)
    assert together.durations[1].tolist() == alone[1].durations[0].tolist() + [0] * 5


def test_a_target_shorter_than_the_source_is_aligned_and_learned_from():
    aligner, *inputs = batch([12, 7], [5, 1])
    result = aligner(*inputs)
    result.loss.backward()
    assert result.durations.sum(1).tolist() == [5, 1]
    assert 0 < result.stats["forward_sum_loss"] < 20
    assert all(0 < weight.grad.abs().sum() < np.inf for weight in aligner.parameters())


def test_an_empty_target_is_refused():
    aligner, *inputs = batch([3, 3], [5, 0])
    with pytest.raises(ValueError, match="target lengths"):
        aligner(*inputs)


def test_planted_durations_are_recovered():
    torch.manual_seed(0)
    aligner, sounds = AASAligner(10, 6, width=16), torch.randn(10, 6)
    optimiser = torch.optim.Adam(aligner.parameters(), 0.02)
    durations = torch.tensor([2, 5, 1, 14, 3, 2, 6, 3])
    for _ in range(150):
        symbols = torch.rand(8, 10).argsort(1)[:, :8]
        planted = durations[torch.rand(8, 8).argsort(1)]
        target = torch.stack(
            [sounds[s].repeat_interleave(d, 0) for s, d in zip(symbols, planted, strict=True)]
        )
        result = aligner(torch.eye(10)[symbols], torch.full((8,), 8), target, torch.full((8,), 36))
        optimiser.zero_grad()
        result.loss.backward()
        optimiser.step()
    assert (result.durations.cumsum(1) - planted.cumsum(1)).abs().float().mean() < 1
