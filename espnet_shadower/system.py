"""A trained system: one or more networks in a row, then a vocoder.

`system.yaml` in an experiment folder names them. VTN is followed by a PPG-to-mel decoder, and a
cascade is two systems end to end.
"""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from espnet_shadower import registry
from espnet_shadower.data.audio import trim
from espnet_shadower.data.config import Config, differences, read_config
from espnet_shadower.data.errors import InputError
from espnet_shadower.data.weights import read_weights, set_weights
from espnet_shadower.vc.abs_vc import Conversion

FORMAT = 1
HERE = "@/"  # starts a path that is relative to the folder of system.yaml
WEIGHTS = "valid.loss.ave.pth"  # ESPnet's name for the best epochs by dev loss, averaged


@dataclass
class Shadowing:
    wave: np.ndarray
    conversion: Conversion  # of the first network
    capped: bool  # whether any network was stopped by its length cap


def read_system(folder: Path) -> Config:
    config = _resolved(read_config(folder / "system.yaml"), folder)
    version = config.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            f"the model has format {version}, and this espnet_shadower reads up to "
            f"{FORMAT}; upgrade it"
        )
    if version != FORMAT or not config.get("networks"):
        raise InputError(f"{folder / 'system.yaml'}: it names no format or no networks")
    return config


def _resolved(value: Any, folder: Path) -> Any:
    if isinstance(value, dict):
        return {key: _resolved(item, folder) for key, item in value.items()}
    if isinstance(value, str) and value.startswith(HERE):
        return os.path.normpath(folder.resolve() / value.removeprefix(HERE))
    return value


class Network:
    """A folder that training wrote."""

    def __init__(self, folder: Path, device: str) -> None:
        self.config = _resolved(read_config(folder / "config.yaml"), folder.parent)
        self.device = device
        if not self.config.get("features"):
            raise InputError(f"{folder / 'config.yaml'}: not the configuration of a trained model")
        self.source, self.target = (self.config["features"][name] for name in ("source", "target"))
        self.model = registry.build_model(self.config).eval()
        set_weights(self.model, read_weights(folder / WEIGHTS), folder / WEIGHTS)
        self.model.to(device)
        self._frontends: dict[str, Any] = {}

    def features(self, wave: np.ndarray, kind: str = "ppg") -> Tensor:
        if kind not in self._frontends:
            self._frontends[kind] = registry.build_frontend(self.config, kind)
        return self._frontends[kind].extract(torch.from_numpy(trim(wave)[0]).to(self.device))


class System:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self.config = read_system(folder)
        self.networks = [Network(folder / name, device) for name in self.config["networks"]]
        for first, second in zip(self.networks, self.networks[1:], strict=False):
            made, wanted = first.target["made_with"], second.source["made_with"]
            if first.target["kind"] == "ppg" and made != wanted:
                found = "; ".join(differences(made, wanted))
                raise InputError(
                    f"{folder}: its networks were trained on different features ({found})"
                )
        if self.networks[-1].target["kind"] != "mel":
            raise InputError(f"{folder}: its last network must produce mel")
        mel = registry.mel_settings(self.networks[-1].config)
        self.vocoder = registry.vocoder_choices.build(self.config, mel)

    def __call__(
        self, wave: np.ndarray, shadower: str | None = None, features: Tensor | None = None
    ) -> Shadowing:
        """Shadow a 16 kHz recording. `features` are the first network's, if already computed."""
        settings = self.config.get("inference_conf") or {}
        conversions = []
        for network in self.networks:
            if features is None:
                features = network.features(wave)
            copies = getattr(network.model.vc, "copy_voice", False)
            conversion = network.model.inference(
                features,
                settings.get("shadower") or shadower,
                network.features(wave, "mel") if copies else None,
                settings.get("seed", 0),
            )
            conversions.append(conversion)
            features = conversion.features
            if network.target["kind"] == "mel":
                wave, features = self.vocoder(features), None
        return Shadowing(wave, conversions[0], any(c.capped for c in conversions))
