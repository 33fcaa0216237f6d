"""Layers that the networks share. Padding never changes the result on a real frame."""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from espnet_shadower.align.aas import length_mask
from espnet_shadower.data.errors import InputError
from espnet_shadower.data.lexicon import PHONES
from espnet_shadower.vc.abs_vc import Batch


def stack_frames(x: Tensor, lengths: Tensor, factor: int) -> tuple[Tensor, Tensor]:
    """Concatenate each `factor` frames of (batch, frames, dim). Padding must be zero."""
    if missing := -x.size(1) % factor:
        x = F.pad(x, (0, 0, 0, missing))
    return x.reshape(len(x), -1, x.size(2) * factor), (lengths + factor - 1) // factor


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask).sum() / mask.sum()


def masked_l1(output: Tensor, target: Tensor, mask: Tensor) -> Tensor:
    return masked_mean((output.float() - target).abs().mean(-1), mask)


def augment(batch: Batch, tempo_jitter: float, feature_masking: float) -> Batch:
    batch = jitter_tempo(batch, tempo_jitter)
    return replace(batch, source=mask_features(batch.source, feature_masking))


def jitter_tempo(batch: Batch, most: float) -> Batch:
    """Resample the source in time, each utterance at its own rate and phase, up to 1 +- `most`.

    Frames then fall into other tokens at every pass, which keeps a small corpus from being learned
    by heart. The rates average 1 and the target is unchanged, so durations stay unbiased.
    """
    if not most:
        return batch
    source, lengths = batch.source, batch.source_lengths
    rate, phase = torch.rand(2, len(source), 1, device=source.device)
    size = -(-round(source.size(1) * (1 + most / 2)) // 16) * 16
    rate = torch.maximum(1 + most * (2 * rate - 1), lengths[:, None] / size)
    frames = (
        torch.arange(size, device=source.device) * rate + 4 * phase * (lengths[:, None] > 8)
    ).long()
    kept = frames < lengths[:, None]
    rows, frames = torch.arange(len(source), device=source.device)[:, None], frames * kept
    breakdown = None if batch.breakdown is None else batch.breakdown[rows, frames]
    source = source[rows, frames].mul_(kept[..., None])
    return replace(batch, source=source, source_lengths=kept.sum(1), breakdown=breakdown)


def mask_features(x: Tensor, share: float) -> Tensor:
    """Hide `share` of each utterance's channels, and half as much of its time in 3-frame spans."""
    if not share:
        return x
    channels = torch.rand(len(x), 1, x.size(2), device=x.device) >= share
    spans = torch.rand(len(x), x.size(1) // 3 + 1, 1, device=x.device) >= share / 2
    return (x * (channels / (1 - share))).mul_(spans.repeat_interleave(3, 1)[:, : x.size(1)])


class TimeConv(nn.Conv2d):
    """A convolution over the frames of (batch, frames, channels), with no transposed copy.

    Time is the image's height: oneDNN's backward pass is three times slower along the width.
    """

    def __init__(self, inputs: int, outputs: int, kernel: int, groups: int = 1) -> None:
        super().__init__(inputs, outputs, (kernel, 1), padding=(kernel // 2, 0), groups=groups)

    def over(self, x: Tensor, mask: Tensor) -> Tensor:
        return self((x * mask[..., None])[:, :, None].permute(0, 3, 1, 2))[..., 0].mT


class ConvNeXt(nn.Module):
    def __init__(self, width: int, layers: int, units: int, kernel: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.mixers = nn.ModuleList(TimeConv(width, width, kernel, width) for _ in range(layers))
        self.updates = nn.ModuleList(
            nn.Sequential(
                nn.LayerNorm(width), nn.Linear(width, units), nn.GELU(), nn.Linear(units, width)
            )
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        for mixer, update in zip(self.mixers, self.updates, strict=True):
            assert isinstance(mixer, TimeConv)
            # Whole channels are dropped: a mask for every element is slow to draw on a CPU.
            scale = F.dropout(x.new_full((len(x), 1, x.size(2)), 0.5), self.dropout, self.training)
            x = torch.addcmul(x, update(mixer.over(x, mask)), scale)
        return self.norm(x) * mask[..., None]


class Conformer(nn.Module):
    def __init__(
        self, width: int, layers: int, units: int, kernel: int, dropout: float, heads: int
    ) -> None:
        from espnet2.legacy.nets.pytorch_backend.conformer.encoder import Encoder

        super().__init__()
        self.encoder = Encoder(
            width, width, heads, units, layers, dropout, dropout, dropout,
            input_layer=None, macaron_style=True, pos_enc_layer_type="rel_pos",
            selfattention_layer_type="rel_selfattn", use_cnn_module=True, cnn_module_kernel=kernel,
        )  # fmt: skip
        for layer in self.encoder.encoders:  # batch statistics would count the padding
            layer.conv_module.norm = _ChannelNorm(width)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        return self.encoder(x, mask[:, None])[0] * mask[..., None]


class _ChannelNorm(nn.LayerNorm):
    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.mT).mT


def build_stack(
    width: int,
    type: str = "convnext",
    layers: int = 4,
    units: int | None = None,
    kernel: int = 7,
    dropout: float = 0.0,
    heads: int = 2,
) -> nn.Module:
    """An encoder or decoder: (batch, frames, width) and a mask, to the same shape."""
    if type == "convnext":
        return ConvNeXt(width, layers, units or 3 * width, kernel, dropout)
    if type == "conformer":
        return Conformer(width, layers, units or 4 * width, kernel, dropout, heads)
    raise InputError(f"the type of a stack is convnext or conformer, not {type}")


class Postnet(nn.Module):
    """Tacotron 2's residual refinement, masked between its layers."""

    def __init__(self, dim: int, layers: int, width: int = 256, kernel: int = 5) -> None:
        super().__init__()
        sizes = [dim, *[width] * (layers - 1), dim]
        self.convs = nn.ModuleList(
            TimeConv(a, b, kernel) for a, b in zip(sizes, sizes[1:], strict=False)
        )

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        residual = x
        for index, conv in enumerate(self.convs):
            assert isinstance(conv, TimeConv)
            residual = conv.over(residual.tanh() if index else residual, mask)
        return x + residual


class PhoneLoss(nn.Module):
    """CTC against the script's phonemes, which teaches an encoder to hear through an accent."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.output = nn.Linear(width, len(PHONES) + 1)

    def forward(self, x: Tensor, lengths: Tensor, batch: Batch) -> Tensor:
        if batch.phones is None or batch.phones_lengths is None:
            raise InputError("vc_conf.phone_weight needs the scripts, as the data named text")
        log_probs = self.output(x).float().log_softmax(-1).transpose(0, 1)
        # A reading too short for its script has no CTC path. It still trains the other losses.
        return F.ctc_loss(
            log_probs, batch.phones, lengths, batch.phones_lengths, zero_infinity=True
        )


class ShadowerEmbedding(nn.Module):
    """Adds who is shadowing to (batch, frames, width). Nothing where the corpus names nobody."""

    def __init__(self, shadowers: int, width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(shadowers, width) if shadowers else None

    def forward(self, x: Tensor, shadower: Tensor | None) -> Tensor:
        return x if self.table is None else x + 0.3 * self.table(shadower)[:, None]


def mask_of(x: Tensor, lengths: Tensor) -> Tensor:
    return length_mask(lengths, x.size(1))
