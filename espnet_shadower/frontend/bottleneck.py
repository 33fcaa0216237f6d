"""The paper's 144-dimensional bottleneck PPG (Liu et al., 2021), through s3prl-vc."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from espnet_shadower.data.config import read_config
from espnet_shadower.data.errors import InputError, missing_extra
from espnet_shadower.data.weights import read_weights, set_weights
from espnet_shadower.frontend.abs_frontend import FrozenFrontend


class BottleneckFrontend(FrozenFrontend):
    """`config` and `checkpoint` are local copies of the two files that are otherwise downloaded."""

    def __init__(self, config: str | None = None, checkpoint: str | None = None) -> None:
        try:
            from s3prl_vc.upstream.ppg_sxliu import model as sxliu
            from s3prl_vc.utils.download import urls_to_filepaths
        except ImportError as error:
            raise missing_extra("frontend: ppg_sxliu", "s3prl-vc") from error

        super().__init__()
        try:
            settings = Path(config or urls_to_filepaths(sxliu.TRAIN_CONFIG_URL))
            weights = Path(checkpoint or urls_to_filepaths(sxliu.MODEL_FILE_URL))
        except (OSError, KeyError) as error:
            raise InputError(
                f"cannot download {sxliu.MODEL_FILE_URL}; fetch it and the config.yaml beside it, "
                "and name them as frontend_conf.checkpoint and frontend_conf.config"
            ) from error
        model = sxliu.build_model(Namespace(**read_config(settings))).eval()
        stored = read_weights(weights).items()  # a whole recogniser, of which the encoder is used
        encoder = {k.removeprefix("encoder."): x for k, x in stored if k.startswith("encoder.")}
        set_weights(model.encoder, encoder, weights)
        self.hop_length = model.get_downsample_rates()
        self.keep(model)

    def output_size(self) -> int:
        return self.kept.hidden_size

    @torch.no_grad()
    def extract(self, wave: Tensor) -> Tensor:
        with _RealSTFT():
            layers, _ = self.kept.to(wave.device)(wave[None], torch.tensor([len(wave)]))
        return layers[0][0]


class _RealSTFT(TorchFunctionMode):
    """s3prl-vc expects the real-valued result that `torch.stft` no longer gives."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.stft:
            return torch.view_as_real(func(*args, **(kwargs or {}) | {"return_complex": True}))
        return func(*args, **(kwargs or {}))
