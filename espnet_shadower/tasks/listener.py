"""Fitting the listener model to experts' word scores, and cross-validating it by speaker."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from espnet_shadower.feedback.listener import Listener, in_context

_RIDGE = 10000.0
_SURPRISE_SHARE = 0.2
_WEAK_LEARNER_LOSES = 0.2
_FOLDS = 5


@dataclass
class Rated:
    """One reading. `loss` has a value for every word: 0 for a score of 10, and 1 for 0."""

    speaker: str
    loss: np.ndarray
    spoken: np.ndarray  # which words `sound` and `cues` describe
    sound: np.ndarray
    cues: np.ndarray


def _folds(readings: Sequence[Rated]) -> np.ndarray:
    return np.unique([reading.speaker for reading in readings], return_inverse=True)[1] % _FOLDS


def fit(readings: Sequence[Rated]) -> Listener:
    readings = [reading for reading in readings if reading.spoken.any()]
    sizes = [len(reading.cues) for reading in readings]
    sound = torch.tensor(np.vstack([reading.sound for reading in readings]), dtype=torch.float32)
    loss = torch.tensor(np.concatenate([r.loss[r.spoken] for r in readings]), dtype=torch.float32)
    fold = torch.tensor(np.repeat(_folds(readings), sizes))
    torch.manual_seed(0)
    listener = Listener()

    mean, deviation = sound.mean(0), sound.std(0) + 1e-3
    x, y = (sound - mean) / deviation, loss - loss.mean()
    sums = [(x[fold == k].T @ x[fold == k], x[fold == k].T @ y[fold == k]) for k in range(_FOLDS)]

    def ridge(without: int | None) -> torch.Tensor:
        gram, moment = (sum(s[i] for k, s in enumerate(sums) if k != without) for i in (0, 1))
        return torch.linalg.solve(gram + _RIDGE * torch.eye(x.size(1)), moment)

    listener.ridge.weight.data[0] = ridge(None) / deviation
    listener.ridge.bias.data[0] = -listener.ridge.weight.data[0] @ mean
    # The network must learn how far to trust the ridge on speakers that the ridge has not heard.
    unheard = (x @ torch.stack([ridge(k) for k in range(_FOLDS)], 1)).gather(1, fold[:, None])
    rows = [
        in_context(r.cues, s.numpy()) for r, s in zip(readings, unheard.split(sizes), strict=True)
    ]
    features = torch.tensor(np.vstack(rows), dtype=torch.float32)
    listener.norm.mean[:], listener.norm.deviation[:] = features.mean(0), features.std(0) + 1e-3
    optimiser = torch.optim.AdamW(listener.network.parameters(), 5e-3, weight_decay=0.3)
    for _ in range(300):
        optimiser.zero_grad()
        (listener.expert(features) - loss).square().mean().backward()
        optimiser.step()
    listener.surprise_share.fill_(_SURPRISE_SHARE)
    return listener.eval()


def predict(listener: Listener, reading: Rated) -> np.ndarray:
    """As in feedback, a word that was left out has a breakdown of 1."""
    breakdown = np.ones(len(reading.loss))
    if reading.spoken.any():
        breakdown[reading.spoken] = listener(reading.sound, reading.cues)
    return breakdown


def cross_validate(readings: Sequence[Rated]) -> list[np.ndarray]:
    """Each reading's breakdowns, from a model that never heard its speaker."""
    folds = _folds(readings)
    models = [
        fit([r for r, f in zip(readings, folds, strict=True) if f != k]) for k in range(_FOLDS)
    ]
    return [predict(models[fold], reading) for reading, fold in zip(readings, folds, strict=True)]


def summarise(readings: Sequence[Rated], predictions: Sequence[np.ndarray]) -> dict[str, float]:
    """The correlations, and the threshold that marks a fifth of a weak learner's words.

    The weak learner is the median of the half of the speakers that the experts scored lowest.
    """
    names = [reading.speaker for reading in readings for _ in reading.loss]
    speaker = np.unique(names, return_inverse=True)[1]
    loss, predicted = np.concatenate([r.loss for r in readings]), np.concatenate(predictions)
    mean_loss, mean_predicted = (
        np.bincount(speaker, x) / np.bincount(speaker) for x in (loss, predicted)
    )
    weak = np.flatnonzero(mean_loss >= np.median(mean_loss))
    threshold = np.median(
        [np.quantile(predicted[speaker == s], 1 - _WEAK_LEARNER_LOSES) for s in weak]
    )
    within = np.corrcoef(loss - mean_loss[speaker], predicted - mean_predicted[speaker])
    return {
        "speakers": len(mean_loss),
        "words": len(loss),
        "pearson": round(float(np.corrcoef(loss, predicted)[0, 1]), 4),
        "pearson_within_speakers": round(float(within[0, 1]), 4),
        "threshold": round(float(threshold), 3),
        "share_marked": round(float((predicted >= threshold).mean()), 4),
    }
