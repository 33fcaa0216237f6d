"""Copying a system into a folder that stands alone and holds no absolute path."""

import os
import shutil
from pathlib import Path
from typing import Any

from espnet_shadower import registry
from espnet_shadower.data.config import Config, read_config, write_config
from espnet_shadower.data.stamp import is_local_path
from espnet_shadower.data.weights import read_weights, save_whole
from espnet_shadower.system import HERE, WEIGHTS, read_system

_NETWORK_KEYS = ("features", "shadowers", "mel_conf") + tuple(
    choices.name + suffix
    for choices in (registry.frontend_choices, registry.aligner_choices, registry.vc_choices)
    for suffix in ("", "_conf")
)


class Packer:
    """`half` stores the networks' matrices as float16, which changes the audio very slightly."""

    def __init__(self, out: Path, half: bool = False) -> None:
        self.out, self.half = out, half
        self._copied: dict[str, str] = {}

    def system(self, experiment: Path, extras: Config) -> None:
        config = read_system(experiment)
        for index, name in enumerate(config["networks"]):
            config["networks"][index] = self.network(experiment / name, f"network{index}")
        settings = config.get("vocoder_conf") or {}
        if "checkpoint" in settings:
            settings["checkpoint"] = self.vocoder(Path(settings["checkpoint"]))
        write_config(self.out / "system.yaml", config | extras)

    def network(self, folder: Path, name: str) -> str:
        trained = read_config(folder / "config.yaml")
        config = {key: trained[key] for key in _NETWORK_KEYS if key in trained}
        write_config(self.out / name / "config.yaml", self._with_local_files(config))
        weights = read_weights(folder / WEIGHTS)
        weights = {k: x.half() if self.half and x.dim() > 1 else x for k, x in weights.items()}
        save_whole(weights, self.out / name / WEIGHTS)
        return name

    def vocoder(self, checkpoint: Path) -> str:
        target = self.out / "vocoder"
        config = read_config(checkpoint.with_name("config.yml"))
        write_config(target / "config.yml", {k: v for k, v in config.items() if "/" not in str(v)})
        weights = read_weights(checkpoint, "model.generator")
        save_whole({"model": {"generator": weights}}, target / "generator.pkl")
        for statistics in checkpoint.parent.glob("stats.*"):
            shutil.copy(statistics, target)
        return f"{HERE}vocoder/generator.pkl"

    def _with_local_files(self, value: Any) -> Any:
        """A frontend that was loaded from a file or folder travels along."""
        if isinstance(value, dict):
            return {key: self._with_local_files(item) for key, item in value.items()}
        if not is_local_path(value):
            return value
        if value not in self._copied:
            name = self._copied[value] = f"files/{len(self._copied)}/{Path(value).name}"
            (self.out / name).parent.mkdir(parents=True)
            (shutil.copytree if os.path.isdir(value) else shutil.copy)(value, self.out / name)
        return HERE + self._copied[value]
