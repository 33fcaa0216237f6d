"""The listener model: how likely each word of a reading is to be lost, from 0 to 1."""

from pathlib import Path

import numpy as np
import torch
from scipy.ndimage import convolve1d
from torch import Tensor, nn

from espnet_shadower.data.weights import read_weights, set_weights
from espnet_shadower.vc.espnet_model import Normaliser

SOUND, CUES = 2048, 9
_FEATURES = 4 * (CUES + 1)
_NEARBY = 13  # words that stand for the sentence, so that a long reading is judged like a short one
_ANOTHER_WORD = 0.25  # the least breakdown of one; above the default threshold


def another_word(cues: np.ndarray) -> np.ndarray:
    """Where Whisper all but rules the word out, and most of the letters heard are others."""
    return (cues[:, 0] > np.log1p(9)) & (cues[:, 2] > 0.5)


def in_context(cues: np.ndarray, sounded: np.ndarray) -> np.ndarray:
    """Each word's measures, beside those of the word before, the word after and the sentence."""
    own = np.column_stack([cues, sounded])
    padded = np.pad(own, ((1, 1), (0, 0)), "edge")
    return np.hstack([own, padded[:-2], padded[2:], smoothed(own, np.ones(_NEARBY))])


def smoothed(x: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A weighted mean over neighbouring words, of (words, measures)."""
    total = convolve1d(np.ones((len(x), 1)), weights, axis=0, mode="constant")
    return convolve1d(x, weights, axis=0, mode="constant") / total


class Listener(nn.Module):
    """A ridge regression on the sound, then a small network on that and the cues, in context.

    Both are fitted to experts' scores. A real listener also leans on context and loses the words
    beside a lost one, so a share of the result is the recognisers' plain surprise, smoothed.
    The experts' data holds few wrong words that were said well, so a rule catches those.
    """

    threshold: Tensor
    surprise_share: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.ridge = nn.Linear(SOUND, 1)
        self.norm = Normaliser(_FEATURES)
        self.network = nn.Sequential(
            nn.Linear(_FEATURES, 64), nn.GELU(), nn.Dropout(0.3), nn.Linear(64, 1)
        )
        self.register_buffer("threshold", torch.tensor(0.5))
        self.register_buffer("surprise_share", torch.tensor(0.0))

    @classmethod
    def load(cls, path: Path) -> "Listener":
        listener = cls().eval()
        set_weights(listener, read_weights(path), path)
        return listener

    def expert(self, features: Tensor) -> Tensor:
        return self.network(self.norm(features))[:, 0].sigmoid()

    @torch.no_grad()
    def forward(self, sound: np.ndarray, cues: np.ndarray) -> np.ndarray:
        sounded = self.ridge(torch.tensor(sound, dtype=torch.float32)).numpy()
        expert = self.expert(torch.tensor(in_context(cues, sounded), dtype=torch.float32)).numpy()
        surprise = smoothed(cues[:, :3] @ [[0.15], [0.3], [0.2]], np.array([1.0, 2, 1]))[:, 0]
        breakdown = expert + float(self.surprise_share) * surprise
        return breakdown.clip(_ANOTHER_WORD * another_word(cues), 1)
