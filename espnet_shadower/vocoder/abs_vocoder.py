"""The interface of a vocoder."""

from abc import ABC, abstractmethod

import numpy as np
from torch import Tensor


class AbsVocoder(ABC):
    """Built as `cls(mel_settings, **vocoder_conf)`."""

    @abstractmethod
    def __call__(self, mel: Tensor) -> np.ndarray:
        """(frames, bins) of log10 mel magnitudes, not normalised, to 16 kHz audio. Repeatable."""
