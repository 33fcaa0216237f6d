"""Griffin-Lim: the vocoder that needs no training."""

import numpy as np
import torch
from torch import Tensor
from torchaudio.functional import griffinlim, melscale_fbanks

from espnet_shadower.data.audio import RATE
from espnet_shadower.data.config import MelSettings
from espnet_shadower.vocoder.abs_vocoder import AbsVocoder


class GriffinLim(AbsVocoder):
    def __init__(self, mel: MelSettings, iterations: int = 32) -> None:
        self.mel, self.iterations = mel, iterations
        bank = melscale_fbanks(
            mel.n_fft // 2 + 1, mel.fmin, mel.fmax, mel.n_mels, RATE, "slaney", "slaney"
        )
        self.unmel = torch.linalg.pinv(bank)

    def __call__(self, mel: Tensor) -> np.ndarray:
        size, hop = self.mel.n_fft, self.mel.hop_length
        magnitude = ((10 ** mel.float().cpu()) @ self.unmel).clamp(min=1e-7)
        # The transform needs more samples than its window has.
        magnitude = torch.nn.functional.pad(
            magnitude, (0, 0, 0, max(0, size // hop + 1 - len(mel)))
        )
        with torch.random.fork_rng([]):
            torch.manual_seed(0)
            wave = griffinlim(
                magnitude.T, torch.hann_window(size), size, hop, size, 1.0, self.iterations, 0.99,
                length=None, rand_init=True,
            )  # fmt: skip
        return wave.numpy()
