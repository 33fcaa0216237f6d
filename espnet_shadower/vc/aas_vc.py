"""AAS-VC: non-autoregressive conversion whose durations come from automatic alignment search."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from espnet_shadower.data.errors import InputError
from espnet_shadower.vc.abs_vc import AbsVC, Batch, Conversion, Losses, VCSpec
from espnet_shadower.vc.blocks import (
    PhoneLoss,
    Postnet,
    ShadowerEmbedding,
    augment,
    build_stack,
    mask_of,
    masked_l1,
    masked_mean,
    stack_frames,
)
from espnet_shadower.vc.duration import MeanDurations, StochasticDurations

_DURATIONS = {"mean": MeanDurations, "stochastic": StochasticDurations}
# A guard on memory against a diverged predictor, as a multiple of the source's length.
_LONGEST = 50
_PLOTTED_TOKENS = 1000  # the alignment grows with the square of the length


class AASVC(AbsVC):
    """The defaults are the CPU size.

    Source frames are concatenated `input_reduction` at a time before the encoder, and
    `token_reduction` at a time after it. `encoder` and `decoder` go to `build_stack`.
    """

    def __init__(
        self,
        spec: VCSpec,
        encoder_width: int = 192,
        decoder_width: int = 192,
        encoder: dict[str, Any] | None = None,
        decoder: dict[str, Any] | None = None,
        input_reduction: int = 2,
        token_reduction: int = 2,
        durations: str = "mean",
        postnet_layers: int = 0,
        feature_masking: float = 0.3,
        tempo_jitter: float = 0.12,
        aligner_weight: float = 0.1,
        phone_weight: float = 0.3,
        breakdown_weight: float = 0.0,
    ) -> None:
        super().__init__()
        if durations not in _DURATIONS:
            raise InputError(f"vc_conf.durations is {' or '.join(_DURATIONS)}, not {durations}")
        self.input_reduction, self.token_reduction = input_reduction, token_reduction
        self.feature_masking, self.frame_ratio = feature_masking, spec.frame_ratio
        self.tempo_jitter = tempo_jitter
        self.weights = {
            "aligner": aligner_weight,
            "phone": phone_weight,
            "breakdown": breakdown_weight,
        }
        token_width = encoder_width * token_reduction
        self.embed = nn.Linear(spec.source_dim * input_reduction, encoder_width)
        self.encoder = build_stack(encoder_width, **(encoder or {}))
        self.shadower = ShadowerEmbedding(spec.shadowers, token_width)
        self.aligner = spec.build_aligner(token_width, spec.target_dim)
        self.durations = _DURATIONS[durations](token_width)
        same = token_width == decoder_width
        self.bridge = nn.Identity() if same else nn.Linear(token_width, decoder_width)
        self.position = nn.Linear(3, decoder_width)
        self.decoder = build_stack(decoder_width, **(decoder or {}))
        self.output = nn.Linear(decoder_width, spec.target_dim)
        self.postnet = Postnet(spec.target_dim, postnet_layers) if postnet_layers else None
        self.phone_loss = PhoneLoss(encoder_width) if phone_weight else None
        self.breakdown = nn.Linear(encoder_width, input_reduction) if breakdown_weight else None

    def forward(self, batch: Batch) -> Losses:
        if self.training:
            batch = augment(batch, self.tempo_jitter, self.feature_masking)
        encoded, encoded_lengths = self._encode(batch.source, batch.source_lengths)
        tokens, token_lengths = self._tokens(encoded, encoded_lengths, batch.shadower)
        alignment = self.aligner(tokens, token_lengths, batch.target, batch.target_lengths)
        mask = mask_of(batch.target, batch.target_lengths)
        outputs = self._decode(tokens, alignment.durations, mask)

        losses = {
            "l1": torch.stack([masked_l1(output, batch.target, mask) for output in outputs]).sum(),
            "aligner": alignment.loss,
            "duration": self.durations(tokens, mask_of(tokens, token_lengths), alignment.durations),
        }
        if self.phone_loss is not None:
            losses["phone"] = self.phone_loss(encoded, encoded_lengths, batch)
        if self.breakdown is not None:
            if batch.breakdown is None:
                raise InputError("vc_conf.breakdown_weight needs the PPG-DTW annotation of stage 3")
            logits = self.breakdown(encoded).flatten(1)[:, : batch.source.size(1)].float()
            errors = F.binary_cross_entropy_with_logits(logits, batch.breakdown, reduction="none")
            losses["breakdown"] = masked_mean(errors, mask_of(batch.source, batch.source_lengths))
        result = Losses.weighted(losses, self.weights)
        result.stats |= alignment.stats
        if not self.training and alignment.log_probs is not None:
            result.alignment = alignment.log_probs.exp() * mask[..., None]
        return result

    def inference(
        self,
        source: Tensor,
        shadower: Tensor | None,
        voice: Tensor | None,
        retime: Callable[[Tensor], Tensor] | None = None,
    ) -> Conversion:
        """`retime` may change the predicted frames of each token before they are used."""
        encoded, lengths = self._encode(
            source[None], torch.tensor([len(source)], device=source.device)
        )
        tokens, lengths = self._tokens(encoded, lengths, shadower)
        predicted = self.durations.predict(tokens, mask_of(tokens, lengths))[0]
        # Rounding the running total keeps the length, where rounding each duration would not.
        ends = (retime(predicted) if retime else predicted).cumsum(0).round()
        limit = round(_LONGEST * self.frame_ratio * len(source))
        capped = not ends[-1] <= limit
        ends = ends.nan_to_num(limit).clamp(1, limit).long()
        durations = ends.diff(prepend=ends.new_zeros(1))
        mask = ends.new_ones(1, int(ends[-1]), dtype=torch.bool)
        features = self._decode(tokens, durations[None], mask)[-1][0]
        conversion = Conversion(features, capped=capped)
        if len(ends) <= _PLOTTED_TOKENS:
            conversion.alignment = torch.eye(len(ends)).repeat_interleave(durations.cpu(), 0)
        if self.breakdown is not None:
            conversion.breakdown = (
                self.breakdown(encoded).flatten()[: len(source)].float().sigmoid()
            )
        return conversion

    def _encode(self, source: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        x, lengths = stack_frames(source, lengths, self.input_reduction)
        return self.encoder(self.embed(x), mask_of(x, lengths)), lengths

    def _tokens(self, x: Tensor, lengths: Tensor, shadower: Tensor | None) -> tuple[Tensor, Tensor]:
        tokens, lengths = stack_frames(x, lengths, self.token_reduction)
        return self.shadower(tokens, shadower), lengths

    def _decode(self, tokens: Tensor, durations: Tensor, mask: Tensor) -> list[Tensor]:
        """Repeat each token, tell each frame where it is in its token, and decode."""
        ends = durations.cumsum(1)
        frames = torch.arange(mask.size(1), device=mask.device).repeat(len(mask), 1)
        owner = torch.searchsorted(ends, frames, right=True).clamp(max=tokens.size(1) - 1)
        length = durations.gather(1, owner).clamp(min=1)
        phase = (2 * (frames + 0.5 - ends.gather(1, owner)) / length + 1).clamp(max=1)
        position = torch.stack([phase, phase.abs(), length.log() / 2], dim=-1)
        x = self.bridge(tokens)
        x = x.gather(1, owner[..., None].expand(-1, -1, x.size(2))) + self.position(position)
        output = self.output(self.decoder(x, mask))
        return [output] if self.postnet is None else [output, self.postnet(output, mask)]
