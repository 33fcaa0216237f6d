"""The ESPnet model: normalisation and precision around a conversion network."""

from typing import Any

import torch
from espnet2.train.abs_espnet_model import AbsESPnetModel
from torch import Tensor, nn
from torch.nn import functional as F

from espnet_shadower.data.errors import InputError
from espnet_shadower.frontend.precision import autocast
from espnet_shadower.vc.abs_vc import AbsVC, Batch, Conversion, Losses
from espnet_shadower.vc.blocks import mask_of

# oneDNN compiles its kernels anew for every shape, so batches are padded to a few lengths.
_LENGTH_STEP = 16
_MARGIN, _LONGEST_PAUSE = 8, 50  # empty frames that are kept at each end, and between words


class Normaliser(nn.Module):
    """Statistics from train, kept with the weights so that a checkpoint stands alone."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(dim))
        self.register_buffer("deviation", torch.ones(dim))

    def forward(self, x: Tensor) -> Tensor:
        return (x - self.mean).div_(self.deviation)

    def inverse(self, x: Tensor) -> Tensor:
        return x.float() * self.deviation + self.mean

    def padded(self, x: Tensor, lengths: Tensor) -> Tensor:
        x = self(F.pad(x, (0, 0, 0, -x.size(1) % _LENGTH_STEP)))
        return x.mul_(mask_of(x, lengths)[..., None])


class ESPnetVCModel(AbsESPnetModel):
    def __init__(self, vc: AbsVC, source_dim: int, target_dim: int, shadowers: list[str]) -> None:
        super().__init__()
        self.vc, self.shadowers = vc, shadowers
        self.source_norm, self.target_norm = Normaliser(source_dim), Normaliser(target_dim)

    def losses(
        self,
        source: Tensor,
        source_lengths: Tensor,
        target: Tensor,
        target_lengths: Tensor,
        text: Tensor | None = None,
        text_lengths: Tensor | None = None,
        shadower: Tensor | None = None,
        breakdown: Tensor | None = None,
        **unused: Any,
    ) -> Losses:
        source = self.source_norm.padded(source, source_lengths)
        if breakdown is not None:
            breakdown = F.pad(breakdown[..., 0], (0, source.size(1) - breakdown.size(1)))
        batch = Batch(
            source, source_lengths, self.target_norm.padded(target, target_lengths), target_lengths,
            None if shadower is None else shadower[:, 0], text, text_lengths, breakdown,
        )  # fmt: skip
        with autocast(source.device):  # ESPnet's trainer autocasts on CUDA alone
            return self.vc(batch)

    def forward(self, **batch: Any) -> tuple[Tensor, dict[str, Tensor], Tensor]:
        losses = self.losses(**batch)
        stats = {
            name: x.reshape(1)
            for name, x in ({"loss": losses.loss.detach()} | losses.stats).items()
        }
        return losses.loss.reshape(1), stats, losses.loss.new_tensor([len(batch["source"])])

    def collect_feats(self, **batch: Any) -> dict[str, Tensor]:
        return {key: batch[key] for key in ("source", "source_lengths", "target", "target_lengths")}

    @torch.no_grad()
    def inference(
        self,
        source: Tensor,
        shadower: str | None = None,
        voice: Tensor | None = None,
        seed: int = 0,
        **options: Any,
    ) -> Conversion:
        """Convert one utterance. The same input and seed give the same output."""
        device = self.source_norm.mean.device
        index = None
        if self.shadowers:
            if shadower is not None and shadower not in self.shadowers:
                raise InputError(
                    f"no shadower {shadower}; the model has {', '.join(self.shadowers)}"
                )
            index = torch.tensor([self.shadowers.index(shadower) if shadower else 0], device=device)
        voice = None if voice is None else self.target_norm(voice.to(device))
        source = source.to(device)
        kept = _near_words(source)
        with torch.random.fork_rng([device] if device.type == "cuda" else []):
            torch.manual_seed(seed)
            conversion = self.vc.inference(self.source_norm(source[kept]), index, voice, **options)
        conversion.features = self.target_norm.inverse(conversion.features)
        if (scores := conversion.breakdown) is not None:
            conversion.breakdown = scores.new_zeros(len(source)).masked_scatter(kept, scores)
        return conversion


def _near_words(source: Tensor) -> Tensor:
    """Which frames to convert.

    A frontend of words leaves a frame at zero where it hears none. In training it has often
    missed one there, so a network babbles through a long run of such frames.
    """
    heard = source.any(1)
    heard[0] |= ~heard.any()
    first, last = heard.nonzero()[[0, -1], 0].tolist()
    near = F.max_pool1d(heard[None].float(), _LONGEST_PAUSE + 1, 1, _LONGEST_PAUSE // 2)[0] > 0
    near[: max(0, first - _MARGIN)] = near[last + _MARGIN + 1 :] = False
    return near
