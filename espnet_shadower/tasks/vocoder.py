"""Training Parallel WaveGAN with that package's own trainer."""

import math
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch

from espnet_shadower.data.audio import trim
from espnet_shadower.data.config import Config, MelSettings, write_config
from espnet_shadower.data.errors import InputError
from espnet_shadower.data.files import atomic
from espnet_shadower.data.kaldi import read_dir
from espnet_shadower.data.weights import read_weights, save_whole, saving_whole
from espnet_shadower.frontend.mel import MelFrontend
from espnet_shadower.vocoder.parallel_wavegan import import_package, mel_config


def train_vocoder(
    train: Sequence[Path], dev: Sequence[Path], mel: MelSettings, config: Config, out: Path
) -> None:
    """Train on Kaldi directories, going on from the last checkpoint. Ends with generator.pkl."""
    trainer = import_package("bin.train")
    generator = config["generator_params"]
    scales = generator.get("upsample_params", generator)["upsample_scales"]
    if math.prod(scales) != mel.hop_length:
        raise InputError(f"upsample_scales {scales} do not multiply to hop_length {mel.hop_length}")
    config = config | mel_config(mel) | {"format": "npy", "remove_short_samples": False}
    if _last_checkpoint(out)[0] < config["train_max_steps"]:
        if not (out / "dump" / "complete").exists():
            context = 2 * generator.get("aux_context_window", 0) + 2
            shortest = config["batch_max_steps"] + context * mel.hop_length
            _dump({"train": train, "dev": dev}, MelFrontend(mel), shortest, out)
        write_config(out / "dump" / "config.yaml", config)
        arguments = [
            "train", "--config", out / "dump" / "config.yaml", "--outdir", out,
            "--train-dumpdir", out / "dump" / "train", "--dev-dumpdir", out / "dump" / "dev",
            "--resume", _last_checkpoint(out)[1],
        ]  # fmt: skip
        with patch.object(sys, "argv", [str(argument) for argument in arguments]), saving_whole():
            trainer.main()
    weights = read_weights(Path(_last_checkpoint(out)[1]), "model.generator")
    write_config(out / "config.yml", config)
    save_whole({"model": {"generator": weights}}, out / "generator.pkl")
    shutil.rmtree(out / "dump", ignore_errors=True)


def _last_checkpoint(out: Path) -> tuple[int, str]:
    paths = out.glob("checkpoint-*steps.pkl")
    return max(((int(re.sub(r"\D", "", path.name)), str(path)) for path in paths), default=(0, ""))


def _dump(sets: dict[str, Sequence[Path]], frontend: MelFrontend, shortest: int, out: Path) -> None:
    """Write audio and normalised mel as the trainer reads them. A short clip is padded."""
    moments = np.zeros((3, frontend.output_size()))
    for name, folders in sets.items():
        (out / "dump" / name).mkdir(parents=True, exist_ok=True)
        for index, utterance in enumerate(u for f in folders for u in read_dir(f).values()):
            wave = trim(utterance.read())[0]
            wave = np.pad(wave, (0, max(0, shortest - len(wave))))
            features = frontend.extract(torch.from_numpy(wave)).numpy()
            wave = np.pad(wave, (0, len(features) * frontend.hop_length - len(wave)))
            np.save(out / "dump" / name / f"{index}-wave.npy", wave)
            np.save(out / "dump" / name / f"{index}-feats.npy", features)
            if name == "train":
                moments += [(features**power).sum(0, np.float64) for power in range(3)]
    mean = moments[1] / moments[0]
    statistics = np.array([mean, np.sqrt(moments[2] / moments[0] - mean**2) + 1e-6], np.float32)
    for path in out.glob("dump/*/*-feats.npy"):
        np.save(path, (np.load(path) - statistics[0]) / statistics[1])
    with atomic(out / "stats.npy") as scratch:
        np.save(scratch, statistics)
    (out / "dump" / "complete").touch()
