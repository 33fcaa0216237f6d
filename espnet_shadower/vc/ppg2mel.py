"""Frame-by-frame decoding of PPG to mel, which keeps the timing and changes only the voice."""

from abc import abstractmethod
from typing import Any

import torch
from torch import Tensor, nn

from espnet_shadower.data.errors import InputError
from espnet_shadower.vc.abs_vc import AbsVC, Batch, Conversion, Losses, VCSpec
from espnet_shadower.vc.blocks import (
    ShadowerEmbedding,
    build_stack,
    mask_features,
    mask_of,
    masked_l1,
)

_DECODER: dict[str, Any] = {"layers": 6}


class FramewiseVC(AbsVC):
    """With `copy_voice`, the decoder is conditioned on the mean and spread of a sample's mel.

    That needs no speaker encoder, and works for speakers who were not in training.
    """

    def __init__(self, spec: VCSpec, copy_voice: bool) -> None:
        super().__init__()
        self.frame_ratio, self.copy_voice = spec.frame_ratio, copy_voice

    @abstractmethod
    def decode(self, batch: Batch, voice: Tensor | None, teacher: bool) -> Tensor:
        """Output shaped like `batch.target`, whose values only a `teacher` pass may use."""

    def forward(self, batch: Batch) -> Losses:
        mask = mask_of(batch.target, batch.target_lengths)
        output = self.decode(batch, self._describe(batch.target, mask), teacher=True)
        return Losses.weighted({"l1": masked_l1(output, batch.target, mask)})

    def inference(
        self, source: Tensor, shadower: Tensor | None, voice: Tensor | None
    ) -> Conversion:
        if self.copy_voice and voice is None:
            raise InputError("this decoder copies a voice, and was given no sample of one")
        lengths = torch.tensor(
            [len(source), round((len(source) + 0.5) * self.frame_ratio)], device=source.device
        )
        batch = Batch(
            source[None],
            lengths[:1],
            source.new_zeros(1, int(lengths[1]), 1),
            lengths[1:],
            shadower,
        )
        if voice is not None:
            voice = self._describe(voice[None], voice.new_ones(1, len(voice)))
        return Conversion(self.decode(batch, voice, teacher=False)[0])

    def at_target_rate(self, x: Tensor, batch: Batch) -> Tensor:
        """Interpolate (batch, source frames, width) at the centres of the target's frames."""
        times = torch.arange(batch.target.size(1), device=x.device) / self.frame_ratio - 0.5
        times = torch.minimum(times.clamp(min=0), batch.source_lengths[:, None] - 1)[..., None]
        before, after = (
            x.gather(1, t.long().expand(-1, -1, x.size(2))) for t in (times, times.ceil())
        )
        return before.lerp(after, times.frac().to(x.dtype))

    def _describe(self, mel: Tensor, mask: Tensor) -> Tensor | None:
        if not self.copy_voice:
            return None
        weights = (mask / mask.sum(1, keepdim=True))[..., None]
        mean = (mel * weights).sum(1)
        return torch.cat([mean, ((mel - mean[:, None]).square() * weights).sum(1).sqrt()], dim=1)


class PPGToMel(FramewiseVC):
    """A convolutional decoder that trains in minutes on a CPU."""

    def __init__(
        self,
        spec: VCSpec,
        width: int = 192,
        decoder: dict[str, Any] | None = None,
        feature_masking: float = 0.15,
        copy_voice: bool = False,
    ) -> None:
        super().__init__(spec, copy_voice)
        self.feature_masking = feature_masking
        self.embed = nn.Linear(spec.source_dim, width)
        self.shadower = ShadowerEmbedding(spec.shadowers, width)
        self.voice = nn.Linear(2 * spec.target_dim, width) if copy_voice else None
        self.decoder = build_stack(width, **(decoder or _DECODER))
        self.output = nn.Linear(width, spec.target_dim)

    def decode(self, batch: Batch, voice: Tensor | None, teacher: bool) -> Tensor:
        x = self.embed(mask_features(batch.source, self.feature_masking * self.training))
        x = self.shadower(self.at_target_rate(x, batch), batch.shadower)
        if self.voice is not None:
            x = x + self.voice(voice)[:, None]
        return self.output(self.decoder(x, mask_of(x, batch.target_lengths)))
