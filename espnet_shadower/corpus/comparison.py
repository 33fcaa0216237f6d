"""Two takes of one script side by side: the PPG-DTW that cutting and annotation share."""

from dataclasses import dataclass

import numpy as np

from espnet_shadower.align.dtw import content_path, unit_rows
from espnet_shadower.frontend.recogniser import Heard


@dataclass
class Comparison:
    """One entry for each step of the path. Times are seconds in each take's own recording."""

    ss: np.ndarray
    s1: np.ndarray
    distance: np.ndarray

    @classmethod
    def of(cls, ss: Heard, s1: Heard) -> "Comparison":
        path, distance = content_path(_joined(ss), _joined(s1))
        return cls(_times(ss, path[:, 0]), _times(s1, path[:, 1]), distance)

    def mean(self, start: float, end: float) -> float:
        """The mean distance over a stretch of SS. What S1 adds there counts, for its length."""
        first, last = np.searchsorted(self.ss, [start, end])
        first = min(first, len(self.ss) - 1)
        return float(self.distance[first : max(last, first + 1)].mean())

    def in_s1(self, times: np.ndarray) -> np.ndarray:
        return self.s1[np.searchsorted(self.ss, times).clip(max=len(self.ss) - 1)]


def _joined(heard: Heard) -> np.ndarray:
    return np.hstack([unit_rows(layer.numpy()) for layer in heard.layers])


def _times(heard: Heard, frames: np.ndarray) -> np.ndarray:
    return heard.emissions.start + (frames + 0.5) * heard.emissions.frame_seconds
