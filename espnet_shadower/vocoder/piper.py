"""A vocoder for the simulated shadower: that Piper voice's own decoder, driven from mel."""

from pathlib import Path

import numpy as np
import onnx
import soxr
import torch
from torch import Tensor, nn

from espnet_shadower.data.audio import RATE
from espnet_shadower.data.config import SHADOWER_VOICE, MelSettings, differences
from espnet_shadower.data.errors import InputError
from espnet_shadower.data.weights import read_weights, set_weights
from espnet_shadower.vc.blocks import ConvNeXt
from espnet_shadower.vocoder.abs_vocoder import AbsVocoder
from espnet_shadower.vocoder.piper_decoder import LATENT, PiperDecoder, voice_file

VOICE_RATE = 22050
RATIO = VOICE_RATE / RATE  # latent frames for each mel frame; both have a hop of 256
WEIGHTS = Path(__file__).with_name("adapter.pth")
_SILENCE = -4  # the voice's own pauses are no quieter than this
_NOISE = 0.7  # of the adapter's error. With none, the decoder buzzes at its frame rate


class Adapter(nn.Module):
    """(batch, frames, bins) of mel to the decoder's input, and one more channel: the log gain."""

    error: Tensor

    def __init__(self, width: int = 192) -> None:
        super().__init__()
        self.embed = nn.Linear(MelSettings.n_mels, width)
        self.stack = ConvNeXt(width, 5, 3 * width, 7, 0.0)
        self.output = nn.Linear(width, LATENT + 1)
        self.register_buffer("error", torch.zeros(LATENT))

    def forward(self, mel: Tensor) -> Tensor:
        x, last = self.embed(mel.clamp(min=_SILENCE) + 2), mel.size(1) - 1
        times = ((torch.arange(max(1, int(last * RATIO))) + 0.5) / RATIO).clamp(max=last)
        x = x[:, times.long()].lerp(x[:, times.ceil().long()], times.frac()[:, None].to(x.dtype))
        return self.output(self.stack(x, torch.ones(x.shape[:2], dtype=torch.bool))).float()


class PiperVocoder(AbsVocoder):
    """It has one voice, whatever mel it is given."""

    def __init__(self, mel: MelSettings) -> None:
        if found := differences(vars(MelSettings()), vars(mel)):
            raise InputError(f"the piper vocoder has other mel settings: {'; '.join(found)}")
        self.adapter = Adapter().eval()
        set_weights(self.adapter, read_weights(WEIGHTS), WEIGHTS)
        self.decoder = PiperDecoder(onnx.load(voice_file(SHADOWER_VOICE)))

    @torch.no_grad()
    def __call__(self, mel: Tensor) -> np.ndarray:
        latent, gain = self.adapter(mel.float().cpu()[None])[0].split([LATENT, 1], 1)
        noise = torch.randn(latent.shape, generator=torch.Generator().manual_seed(0))
        wave = self.decoder((latent + _NOISE * self.adapter.error * noise).T) * gain.mean().exp()
        return soxr.resample(wave.numpy(), VOICE_RATE, RATE)
