"""Pooling ratios over a set, with bootstrap intervals and a paired test."""

from collections.abc import Sequence
from typing import Any

import numpy as np

_RESAMPLES = 2000

type Records = Sequence[dict[str, Any]]  # the lines of scores.jsonl


def _ratios(records: Records, metric: str) -> np.ndarray:
    return np.array([record["ratios"].get(metric, (0, 0)) for record in records], float)


def pooled(records: Records) -> dict[str, float | None]:
    """Each metric over the set; None where it is defined for no utterance."""
    metrics = dict.fromkeys(metric for record in records for metric in record["ratios"])
    sums = {metric: _ratios(records, metric).sum(0) for metric in metrics}
    return {
        m: round(float(top / bottom), 4) if bottom else None for m, (top, bottom) in sums.items()
    }


def _resampled(records: Records, metric: str) -> np.ndarray:
    """The metric on each resample of the utterances. The same size gives the same resamples."""
    ratios, random = _ratios(records, metric), np.random.default_rng(0)
    draws = (random.integers(len(ratios), size=len(ratios)) for _ in range(_RESAMPLES))
    top, bottom = np.array([ratios[draw].sum(0) for draw in draws]).T
    return top / np.maximum(bottom, 1e-9)


def interval(records: Records, metric: str) -> tuple[float, float]:
    """The 95% percentile interval."""
    low, high = np.percentile(_resampled(records, metric), [2.5, 97.5])
    return float(low), float(high)


def paired_p(first: Records, second: Records, metric: str) -> float:
    """The two-sided paired bootstrap p-value, on the utterances that both systems have."""
    others = {record["id"]: record for record in second}
    shared = [record for record in first if record["id"] in others]
    if not shared:
        return 1.0
    gap = _resampled(shared, metric) - _resampled([others[r["id"]] for r in shared], metric)
    return min(1.0, 2 * (int(min((gap <= 0).sum(), (gap >= 0).sum())) + 1) / (_RESAMPLES + 1))
