"""Any s3prl upstream, such as HuBERT or WavLM."""

import os
import threading
from unittest.mock import patch

import torch
from torch import Tensor

from espnet_shadower.data.errors import InputError, missing_extra
from espnet_shadower.frontend.abs_frontend import FrozenFrontend
from espnet_shadower.frontend.pretrained import LOADING, load_weights


class S3prlFrontend(FrozenFrontend):
    """One layer of `upstream`. `checkpoint` is what a `*_custom` upstream loads."""

    def __init__(self, upstream: str, layer: int = -1, checkpoint: str | None = None) -> None:
        try:
            from s3prl.nn import S3PRLUpstream
        except ImportError as error:
            raise missing_extra("frontend: s3prl", "espnet-s3prl") from error

        super().__init__()
        # Some upstreams would unpickle their checkpoint, which could run code.
        with LOADING, patch.dict(os.environ, TORCH_FORCE_WEIGHTS_ONLY_LOAD="1"):
            try:
                model = S3PRLUpstream(upstream, checkpoint).eval()
            except Exception as error:  # each upstream fails in its own way
                raise InputError(f"cannot load the s3prl upstream {upstream}: {error}") from error
            if upstream.startswith("hf_") and checkpoint:
                # s3prl leaves these random, in silence, when the checkpoint is of another kind.
                load_weights(type(model.upstream.model), checkpoint, torch.device("cpu"))
        if not -model.num_layers <= layer < model.num_layers:
            raise InputError(f"{upstream} has layers 0 to {model.num_layers - 1}, not {layer}")
        self.layer, self.hop_length = layer, model.downsample_rates[layer]
        self.keep(model)
        self._lock = threading.Lock()  # s3prl collects the layers in a list on the model

    def output_size(self) -> int:
        return self.kept.hidden_sizes[self.layer]

    @torch.no_grad()
    def extract(self, wave: Tensor) -> Tensor:
        with self._lock:
            layers, _ = self.kept.to(wave.device)(wave[None], torch.tensor([len(wave)]))
        return layers[self.layer][0]
