"""Training the piper vocoder's adapter on the voice's own speech, whose latent is known."""

from collections.abc import Sequence

import numpy as np
import soxr
import torch
from torch import Tensor
from torch.nn import functional as F

from espnet_shadower.data.audio import RATE
from espnet_shadower.data.config import SHADOWER_VOICE, MelSettings
from espnet_shadower.data.text import spoken_words
from espnet_shadower.frontend.mel import MelFrontend
from espnet_shadower.frontend.precision import autocast
from espnet_shadower.simulate.voice import PEAK, Word, load_voice
from espnet_shadower.vocoder.piper import RATIO, VOICE_RATE, Adapter

_FRAMES, _BATCH = 64, 16
_BLUR = 1.3  # the widest, in frames and in bins

type Pair = tuple[Tensor, Tensor]


def say(sentence: str, random: np.random.Generator) -> Pair:
    """The mel of a take, and what the adapter should make of it."""
    voice = load_voice(SHADOWER_VOICE)
    words = [Word(voice.phonemes(word), random.random() < 0.15) for word in spoken_words(sentence)]
    latent = voice.latent(words, random, random.uniform(0.9, 1.5))[0]
    wave = torch.from_numpy(soxr.resample(voice.decoder(latent).numpy(), VOICE_RATE, RATE))
    gain = PEAK / wave.abs().max()
    mel = MelFrontend(MelSettings()).extract(wave * gain)
    return mel, F.pad(latent.T, (0, 1), value=float(gain.log()))


def fit(pairs: Sequence[Pair], steps: int, random: np.random.Generator) -> Adapter:
    torch.manual_seed(0)
    adapter, pairs = Adapter(), [pair for pair in pairs if len(pair[0]) > _FRAMES + 2]
    optimiser = torch.optim.AdamW(adapter.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, steps, pct_start=0.08)
    for _ in range(steps):
        crops = [_crop(pairs[index], random) for index in random.integers(len(pairs), size=_BATCH)]
        mel, target = map(torch.stack, zip(*crops, strict=True))
        mel = _blur(_blur(mel).mT).mT
        with autocast(mel.device):
            output = adapter(mel)
        optimiser.zero_grad()
        F.smooth_l1_loss(output, target, beta=0.3).backward()
        torch.nn.utils.clip_grad_norm_(adapter.parameters(), 1)
        optimiser.step()
        schedule.step()
        adapter.error.lerp_((output.detach() - target)[..., :-1].std((0, 1)), 0.05)
    return adapter


def _crop(pair: Pair, random: np.random.Generator) -> Pair:
    """A stretch that starts where the frames of both nearly coincide."""
    starts = np.arange(len(pair[0]) - _FRAMES - 1)
    start = random.choice(starts[abs(starts * RATIO - np.round(starts * RATIO)) < 0.15])
    return pair[0][start:][:_FRAMES], pair[1][round(start * RATIO) :][: int((_FRAMES - 1) * RATIO)]


def _blur(x: Tensor) -> Tensor:
    """A network's mel is smoother than a recording's, so the adapter learns to sharpen it."""
    places, width = torch.arange(x.size(1)), 0.05 + _BLUR * torch.rand(len(x), 1, 1)
    return (-0.5 * ((places[:, None] - places) / width) ** 2).clamp(min=-30).softmax(-1) @ x
