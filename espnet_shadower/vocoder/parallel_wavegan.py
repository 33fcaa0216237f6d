"""Parallel WaveGAN, or any one-band generator of the parallel-wavegan package."""

from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import scipy.signal
import torch
from torch import Tensor

from espnet_shadower.data.audio import RATE
from espnet_shadower.data.config import Config, MelSettings, differences, read_config
from espnet_shadower.data.errors import InputError, missing_extra
from espnet_shadower.data.weights import read_weights, set_weights
from espnet_shadower.vocoder.abs_vocoder import AbsVocoder


def import_package(module: str) -> Any:
    scipy.signal.kaiser = scipy.signal.windows.kaiser  # the package imports it from its old place
    try:
        return import_module(f"parallel_wavegan.{module}")
    except ImportError as error:
        raise missing_extra("vocoder: parallel_wavegan", "parallel-wavegan") from error


def mel_config(mel: MelSettings) -> Config:
    """Our mel settings, under that package's names."""
    return {
        "sampling_rate": RATE, "fft_size": mel.n_fft, "win_length": mel.n_fft, "window": "hann",
        "hop_size": mel.hop_length, "num_mels": mel.n_mels, "fmin": mel.fmin, "fmax": mel.fmax,
        "log_base": 10,
    }  # fmt: skip


class ParallelWaveGAN(AbsVocoder):
    """`checkpoint` needs its config.yml, and stats.npy or stats.h5, beside it."""

    def __init__(self, mel: MelSettings, checkpoint: str) -> None:
        models, path = import_package("models"), Path(checkpoint)
        config, ours = read_config(path.with_name("config.yml")), mel_config(mel)
        theirs = {name: config.get(name) for name in ours}
        theirs["win_length"] = theirs["win_length"] or theirs["fft_size"]
        theirs["log_base"] = config.get("log_base", 10)
        if found := differences(theirs, ours):
            raise InputError(f"{path} was trained on other mel settings: {'; '.join(found)}")
        if config["generator_params"].get("out_channels", 1) != 1:
            raise InputError(f"{path}: multi-band generators are not supported")
        name = config.get("generator_type", "ParallelWaveGANGenerator")
        if not name.endswith("Generator") or not hasattr(models, name):
            raise InputError(f"{path}: parallel-wavegan has no generator named {name}")
        self.generator = getattr(models, name)(**config["generator_params"]).eval()
        set_weights(self.generator, read_weights(path, "model.generator"), path)
        self.generator.remove_weight_norm()
        statistics = [
            file for file in map(path.with_name, ("stats.npy", "stats.h5")) if file.exists()
        ]
        if not statistics:
            raise InputError(f"{path.parent}: the vocoder's stats.npy or stats.h5 is missing")
        self.generator.register_stats(str(statistics[0]))

    @torch.no_grad()
    def __call__(self, mel: Tensor) -> np.ndarray:
        with torch.random.fork_rng([]):
            torch.default_generator.manual_seed(0)
            wave = self.generator.to(mel.device).inference(mel.float(), normalize_before=True)
        return wave.flatten().cpu().numpy()
