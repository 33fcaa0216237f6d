"""Untrained networks and random batches."""

from pathlib import Path

import pytest
import torch

from espnet_shadower.data.config import read_config
from espnet_shadower.registry import build_model

CONFIGURATIONS = ["aas_vc_dtw", "vtn", "ppg2mel", "paper/aas_vc", "paper/vtn", "paper/ppg2mel"]


def model_of(vc="aas_vc", source_dim=12, target_dim=8, shadowers=(), **settings):
    torch.manual_seed(0)
    features = {
        "source": {"dim": source_dim, "hop_length": 320},
        "target": {"dim": target_dim, "hop_length": 256},
    }
    return build_model(
        {"vc": vc, "vc_conf": settings, "features": features, "shadowers": list(shadowers)}
    )


def batch_of(source_lengths=(40, 21), target_lengths=(50, 27), source_dim=12, target_dim=8):
    size = len(source_lengths)
    return {
        "source": torch.randn(size, max(source_lengths), source_dim),
        "source_lengths": torch.tensor(source_lengths),
        "target": torch.randn(size, max(target_lengths), target_dim),
        "target_lengths": torch.tensor(target_lengths),
        "text": torch.randint(1, 30, (size, 4)),
        "text_lengths": torch.full((size,), 4),
        "breakdown": torch.rand(size, max(source_lengths), 1),
    }


def configured(name):
    """The network of one of the template's files, and a batch for it."""
    config = read_config(Path(__file__).parents[1] / f"egs2/TEMPLATE/vc1/conf/{name}.yaml")
    if config["vc"] == "taco2_ar":
        pytest.importorskip("s3prl_vc")
    dim = 80 if config.get("target_kind") == "ppg" else 144
    model = model_of(config["vc"], dim, 80, **config["vc_conf"])
    return model, batch_of(source_dim=dim, target_dim=80)
