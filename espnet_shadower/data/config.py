"""YAML configurations."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from espnet_shadower.data.errors import InputError
from espnet_shadower.data.files import read_text, write_text

type Config = dict[str, Any]

SHADOWER_VOICE = "en_US-john-medium"  # the simulated shadower's, and so the piper vocoder's

# The sections that each product depends on. Any other key concerns training.
SECTIONS = {
    "ppg": ("frontend", "frontend_conf"),
    "mel": ("mel_conf",),
    "script": (),
    "vocoder": ("vocoder", "vocoder_conf"),
    "scorer": ("scorer", "scorer_conf"),
    "annotation": ("annotation_conf",),
    "inference": ("inference_conf",),
}


@dataclass(frozen=True)
class MelSettings:
    n_fft: int = 1024
    hop_length: int = 256
    n_mels: int = 80
    fmin: int = 80
    fmax: int = 7600


def parse_config(text: str, name: str) -> Config:
    try:
        config = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{name}: not valid YAML ({' '.join(str(error).split())})") from error
    if not isinstance(config, dict):
        raise InputError(f"{name}: expected 'key: value' lines")
    return config


def read_config(path: Path | None) -> Config:
    return parse_config(read_text(path), str(path)) if path else {}


def write_config(path: Path, config: Config) -> None:
    write_text(path, yaml.safe_dump(config, allow_unicode=True))


def merge(base: Config, change: Config) -> Config:
    """`change` laid over `base`. Choosing another component drops the old one's `_conf`."""
    replaced = {f"{key}_conf" for key in change if base.get(key, change[key]) != change[key]}
    merged = {key: value for key, value in base.items() if key not in replaced}
    for key, value in change.items():
        nested = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merge(merged[key], value) if nested else value
    return merged


def override(config: Config, assignments: Sequence[str]) -> Config:
    """Apply assignments such as `vc_conf.width=96`. Values are YAML."""
    for assignment in assignments:
        path, equals, text = assignment.partition("=")
        if not equals:
            raise InputError(f"{assignment}: an override is written key=value")
        *parents, key = path.split(".")
        change = {key: parse_config(f"value: {text}", assignment)["value"]}
        for parent in reversed(parents):
            change = {parent: change}
        config = merge(config, change)
    return config


def section(config: Config, name: str) -> Config:
    """One of SECTIONS, or "training": everything that a trained network depends on."""
    if name == "training":
        others = {key for n, keys in SECTIONS.items() if n not in ("ppg", "mel") for key in keys}
        return {key: value for key, value in config.items() if key not in others}
    return {key: config[key] for key in SECTIONS[name] if key in config}


def differences(first: Config, second: Config) -> list[str]:
    """Each setting that differs, as 'name: this against that'."""
    keys = sorted(key for key in first | second if first.get(key) != second.get(key))
    return [f"{key}: {first.get(key)} against {second.get(key)}" for key in keys]
