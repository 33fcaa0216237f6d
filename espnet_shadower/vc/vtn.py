"""The Voice Transformer Network: autoregressive conversion, here from PPG to PPG."""

import torch
from espnet2.legacy.nets.pytorch_backend.transformer.decoder import Decoder
from espnet2.legacy.nets.pytorch_backend.transformer.embedding import ScaledPositionalEncoding
from espnet2.legacy.nets.pytorch_backend.transformer.encoder import Encoder
from torch import Tensor, nn
from torch.nn import functional as F

from espnet_shadower.data.errors import InputError
from espnet_shadower.vc.abs_vc import AbsVC, Batch, Conversion, Losses, VCSpec
from espnet_shadower.vc.blocks import (
    ConvNeXt,
    PhoneLoss,
    Postnet,
    ShadowerEmbedding,
    augment,
    mask_of,
    masked_l1,
    masked_mean,
    stack_frames,
)
from espnet_shadower.vc.cached_decoder import CachedDecoder

_STOP_WEIGHT = 5.0  # one step in dozens is a stop
_LEAST_ADVANCE = 0.4  # source steps that a window moves at each step, so that it cannot stall
_OVERRUN = 10  # source steps past the end at which a window gives up on the stop token


class VTN(AbsVC):
    """An encoder and a decoder from ESPnet's Transformer blocks.

    Each decoder step emits `reduction` frames. The first `guided_heads` of the last two layers are
    drawn to the diagonal. Decoding ends at the stop token, or at `max_ratio` times the source.

    Two settings stand in for pretraining. `copy_source` adds a learned share of the attended source
    frames to the output. With a `window`, decoding sees only that many source steps ahead.
    """

    def __init__(
        self,
        spec: VCSpec,
        width: int = 192,
        heads: int = 4,
        units: int = 576,
        convolution_layers: int = 3,
        encoder_layers: int = 1,
        decoder_layers: int = 3,
        input_reduction: int = 2,
        reduction: int = 4,
        prenet_width: int = 96,
        prenet_dropout: float = 0.5,
        dropout: float = 0.0,
        postnet_layers: int = 0,
        feature_masking: float = 0.25,
        tempo_jitter: float = 0.12,
        guided_heads: int = 2,
        guided_sigma: float = 0.2,
        guided_weight: float = 2.0,
        phone_weight: float = 0.3,
        max_ratio: float = 3.0,
        copy_source: bool = False,
        window: int = 0,
    ) -> None:
        super().__init__()
        self.spec, self.input_reduction, self.reduction = spec, input_reduction, reduction
        self.prenet_dropout, self.feature_masking = prenet_dropout, feature_masking
        self.guided_heads, self.guided_sigma, self.max_ratio = guided_heads, guided_sigma, max_ratio
        self.tempo_jitter, self.window = tempo_jitter, window
        self.weights = {"guided": guided_weight, "phone": phone_weight}
        shared = {
            "attention_dim": width, "attention_heads": heads, "linear_units": units,
            "dropout_rate": dropout, "positional_dropout_rate": dropout,
            "pos_enc_class": ScaledPositionalEncoding,
        }  # fmt: skip
        self.embed = nn.Linear(spec.source_dim * input_reduction, width)
        self.convolutions = ConvNeXt(width, convolution_layers, units, 7, dropout)
        self.encoder = Encoder(width, num_blocks=encoder_layers, input_layer=None, **shared)
        self.shadower = ShadowerEmbedding(spec.shadowers, width)
        self.prenet = nn.ModuleList(
            nn.Linear(n, prenet_width) for n in (spec.target_dim, prenet_width)
        )
        self.decoder = Decoder(
            width, num_blocks=decoder_layers, input_layer=nn.Linear(prenet_width, width),
            use_output_layer=False, **shared,
        )  # fmt: skip
        self.output = nn.Linear(width, spec.target_dim * reduction)
        self.stop = nn.Linear(width, 1)
        self.copied = None
        if copy_source:
            if (spec.source_dim, input_reduction) != (spec.target_dim, reduction):
                raise InputError(
                    "vc_conf.copy_source needs the same features on both sides, "
                    "and input_reduction equal to reduction"
                )
            self.copied = nn.Parameter(torch.full((spec.target_dim * reduction,), 0.3))
        self.postnet = Postnet(spec.target_dim, postnet_layers) if postnet_layers else None
        self.phone_loss = PhoneLoss(width) if phone_weight else None

    def forward(self, batch: Batch) -> Losses:
        if self.training:
            batch = augment(batch, self.tempo_jitter, self.feature_masking)
        sources, memory_lengths = stack_frames(
            batch.source, batch.source_lengths, self.input_reduction
        )
        memory = self.encode(sources, memory_lengths, batch.shadower)
        memory_mask = mask_of(memory, memory_lengths)
        groups, steps = stack_frames(batch.target, batch.target_lengths, self.reduction)
        step_mask = mask_of(groups, steps)
        previous = F.pad(groups[:, :-1, -self.spec.target_dim :], (0, 0, 1, 0))
        causal = step_mask.new_ones(1, groups.size(1), groups.size(1)).tril()
        hidden, _ = self.decoder(
            self.through_prenet(previous), causal, memory, memory_mask[:, None]
        )

        mask = mask_of(batch.target, batch.target_lengths)
        guided = [
            layer.src_attn.attn[:, : self.guided_heads] for layer in self.decoder.decoders[-2:]
        ]
        output = self.emit(hidden, guided[-1].mean(1), sources)
        output = output.reshape(len(hidden), -1, self.spec.target_dim)[:, : mask.size(1)]
        last = ~mask_of(groups, steps - 1)
        stop = F.binary_cross_entropy_with_logits(
            self.stop(hidden)[..., 0].float(),
            last.float(),
            1 + (_STOP_WEIGHT - 1) * last,
            reduction="none",
        )
        attention = torch.cat(guided, 1).float().mean(1)
        offset = _progress(step_mask)[:, :, None] - _progress(memory_mask)[:, None]
        off_diagonal = 1 - torch.exp(-offset.square() / (2 * self.guided_sigma**2))
        losses = {
            "l1": masked_l1(output, batch.target, mask),
            "stop": masked_mean(stop, step_mask),
            "guided": masked_mean((attention * off_diagonal).sum(2), step_mask),
        }
        if self.postnet is not None:
            losses["postnet"] = masked_l1(self.postnet(output, mask), batch.target, mask)
        if self.phone_loss is not None:
            losses["phone"] = self.phone_loss(memory, memory_lengths, batch)
        return Losses.weighted(losses, self.weights, attention.detach() * step_mask[..., None])

    def inference(
        self, source: Tensor, shadower: Tensor | None, voice: Tensor | None
    ) -> Conversion:
        lengths = torch.tensor([len(source)], device=source.device)
        (sources,), lengths = stack_frames(source[None], lengths, self.input_reduction)
        cap = max(1, round(self.max_ratio * self.spec.frame_ratio * len(source) / self.reduction))
        decoder = CachedDecoder(self.decoder, self.encode(sources[None], lengths, shadower)[0], cap)
        window = _Window(self.window, sources)
        groups, stopped = [source.new_zeros(1, self.spec.target_dim)], False
        attention: list[Tensor] = []
        while not stopped and len(attention) < cap and not window.overrun:
            seen = window.seen
            hidden, heads = decoder.step(self.through_prenet(groups[-1][-1]), seen)
            weights = heads[: self.guided_heads].mean(0)
            groups.append(self.emit(hidden, weights, sources[seen]).view(self.reduction, -1))
            attention.append(F.pad(weights, (seen.start, len(sources) - seen.stop)))
            stopped = seen.stop == len(sources) and bool(self.stop(hidden) > 0)
            window.follow(attention[-1])
        # With nothing left to attend to and no stop token, the decoder babbles.
        steps = len(attention) if stopped else window.steps_inside
        features = torch.cat(groups[1 : steps + 1])
        if self.postnet is not None:
            features = self.postnet(features[None], features.new_ones(1, len(features)))[0]
        return Conversion(features, torch.stack(attention[:steps]), capped=not stopped)

    def encode(self, sources: Tensor, lengths: Tensor, shadower: Tensor | None) -> Tensor:
        """`sources` has `input_reduction` frames in each step."""
        mask = mask_of(sources, lengths)
        x, _ = self.encoder(self.convolutions(self.embed(sources), mask), mask[:, None])
        return self.shadower(x, shadower)

    def emit(self, hidden: Tensor, attention: Tensor, sources: Tensor) -> Tensor:
        output = self.output(hidden)
        return output if self.copied is None else output + self.copied * (attention @ sources)

    def through_prenet(self, x: Tensor) -> Tensor:
        for layer in self.prenet:  # as in Tacotron 2, this dropout stays on at inference
            x = F.dropout(layer(x).relu(), self.prenet_dropout)
        return x


class _Window:
    """The source steps that decoding may see: `ahead` beyond its place, or all if that is 0."""

    def __init__(self, ahead: int, sources: Tensor) -> None:
        self.ahead, self.places = ahead, torch.arange(len(sources)).to(sources)
        self.place, self.overrun, self.steps_inside = 0.0, False, 0
        self.seen = slice(0, min(len(sources), ahead + 1) if ahead else len(sources))

    def follow(self, attention: Tensor) -> None:
        self.steps_inside += self.place < len(self.places)
        if self.ahead:
            self.place = max(self.place + _LEAST_ADVANCE, float(attention @ self.places))
            step, size = int(self.place), len(self.places)
            self.seen = slice(max(0, min(step, size - 1) - 1), min(size, step + self.ahead + 1))
            self.overrun = self.place >= size + _OVERRUN


def _progress(mask: Tensor) -> Tensor:
    """How far through its sequence each step is, 0 to 1."""
    return (mask.cumsum(1) - 0.5) / mask.sum(1, keepdim=True)
