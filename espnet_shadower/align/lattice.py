"""The sum over all monotonic alignments and the best one, for a whole batch in one call."""

import math

import numba
import numpy as np


@numba.njit(cache=True, nogil=True)
def log_prior(frames: int, tokens: int) -> np.ndarray:
    """(frames, tokens). Frame t draws from BetaBinomial(tokens - 1, t + 1, frames - t)."""
    factorial = np.array([math.lgamma(n + 1.0) for n in range(frames + tokens)])
    n = tokens - 1
    shared = factorial[n] + factorial[frames] - factorial[n + frames]
    prior = np.empty((frames, tokens))
    for t in range(frames):
        rest = frames - 1 - t
        for k in range(tokens):
            prior[t, k] = (
                shared + factorial[k + t] + factorial[n - k + rest]
                - factorial[k] - factorial[n - k] - factorial[t] - factorial[rest]
            )  # fmt: skip
    return prior


@numba.njit(cache=True, nogil=True)
def sum_and_search(
    log_probs: np.ndarray, token_counts: np.ndarray, frame_counts: np.ndarray, prior_weight: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Take (batch, frames, tokens) log probabilities. Returns three arrays.

    The log of the summed probability of all paths, (batch,); its gradient, which is each cell's
    share of the paths; and the token of each frame on the best path, zero on padding.

    A path visits every token. Where there are fewer frames than tokens each frame is split into
    equal steps, so the path still exists and some tokens end up with no frame of their own.
    """
    totals = np.zeros(len(log_probs))
    shares = np.zeros_like(log_probs)
    paths = np.zeros(log_probs.shape[:2], np.int64)
    for b in range(len(log_probs)):
        tokens, frames = token_counts[b], frame_counts[b]
        split = -(-tokens // frames)
        steps = frames * split
        scores = log_probs[b, :frames, :tokens] + prior_weight * log_prior(frames, tokens)
        summed, best = np.full(tokens, -np.inf), np.full(tokens, -np.inf)
        summed[0] = best[0] = scores[0, 0]
        arrived = np.zeros((steps, tokens))  # the share of a cell's paths that just changed token
        advanced = np.zeros((steps, tokens), np.bool_)
        for step in range(1, steps):
            for k in range(min(step, tokens - 1), max(0, tokens - steps + step) - 1, -1):
                if k:
                    lead = summed[k - 1] - summed[k]
                    weaker = math.exp(-abs(lead)) if abs(lead) < 36 else 0.0
                    arrived[step, k] = (1.0 if lead > 0 else weaker) / (1 + weaker)
                    summed[k] = max(summed[k - 1], summed[k]) + math.log1p(weaker)
                    advanced[step, k] = best[k - 1] > best[k]
                    best[k] = max(best[k - 1], best[k])
                summed[k] += scores[step // split, k]
                best[k] += scores[step // split, k]
        totals[b] = summed[-1] / split

        share, token = np.zeros(tokens), tokens - 1
        share[-1] = 1 / split
        for step in range(steps - 1, -1, -1):
            if step % split == split // 2:
                paths[b, step // split] = token
            token -= advanced[step, token]
            for k in range(tokens):
                if share[k] < 1e-20:  # denormal floats would slow the backward pass tenfold
                    continue
                shares[b, step // split, k] += share[k]
                if k:
                    moved = share[k] * arrived[step, k]
                    share[k - 1] += moved
                    share[k] -= moved
    return totals, shares, paths
