"""The paper's PPG-to-mel decoder: s3prl-vc's autoregressive Taco2-AR."""

import torch
from torch import Tensor
from torch.nn import functional as F

from espnet_shadower.data.errors import missing_extra
from espnet_shadower.vc.abs_vc import Batch, VCSpec
from espnet_shadower.vc.blocks import ShadowerEmbedding, mask_of
from espnet_shadower.vc.ppg2mel import FramewiseVC


class Taco2(FramewiseVC):
    def __init__(
        self,
        spec: VCSpec,
        width: int = 1024,
        layers: int = 2,
        dropout: float = 0.2,
        copy_voice: bool = False,
    ) -> None:
        try:
            from s3prl_vc.models.Taco2_AR import Taco2_AR
        except ImportError as error:
            raise missing_extra("vc: taco2_ar", "s3prl-vc") from error

        super().__init__(spec, copy_voice)
        self.shadower = ShadowerEmbedding(spec.shadowers, spec.source_dim)
        # Resampling and normalisation happen before it, so it is told to do neither.
        unit = {"mean": torch.zeros(spec.target_dim), "scale": torch.ones(spec.target_dim)}
        self.network = Taco2_AR(
            spec.source_dim, spec.target_dim, resample_ratio=1, stats=unit, ar=True,
            encoder_type="taco2", hidden_dim=width, lstmp_layers=layers, lstmp_dropout_rate=dropout,
            lstmp_proj_dim=256, lstmp_layernorm=False,
            use_spemb=copy_voice, spk_emb_dim=2 * spec.target_dim,
        )  # fmt: skip

    def decode(self, batch: Batch, voice: Tensor | None, teacher: bool) -> Tensor:
        x = self.shadower(self.at_target_rate(batch.source, batch), batch.shadower)
        x = x * mask_of(x, batch.target_lengths)[..., None]
        output = self.network(
            x, batch.target_lengths.cpu(), targets=batch.target if teacher else None, spk_embs=voice
        )[0]
        return F.pad(output, (0, 0, 0, x.size(1) - output.size(1)))
