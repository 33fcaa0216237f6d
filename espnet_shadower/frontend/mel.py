"""Log-mel spectrograms, in Parallel WaveGAN's convention."""

import torch
from torch import Tensor

from espnet_shadower.data.audio import RATE
from espnet_shadower.data.config import MelSettings
from espnet_shadower.frontend.abs_frontend import FrozenFrontend

# Digital silence would otherwise lie far below any recorded silence and dominate the loss.
_FLOOR = -5.0


class MelFrontend(FrozenFrontend):
    def __init__(self, settings: MelSettings) -> None:
        from espnet2.tts.feats_extract.log_mel_fbank import LogMelFbank

        super().__init__()
        self.settings, self.hop_length = settings, settings.hop_length
        self.fbank = LogMelFbank(fs=RATE, **vars(settings))

    def output_size(self) -> int:
        return self.settings.n_mels

    def extract(self, wave: Tensor) -> Tensor:
        wave = torch.nn.functional.pad(wave.cpu(), (0, max(0, self.settings.n_fft - len(wave))))
        return self.fbank(wave[None])[0][0].clamp(min=_FLOOR)
