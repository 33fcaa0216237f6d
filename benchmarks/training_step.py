"""A training step of AAS-VC at the paper's size, beside fp32 with JETS's aligner."""

import argparse
import os
from pathlib import Path

import torch
from common import isolated, peak, reset_peak, seconds
from jets import JETSAligner

from espnet_shadower import registry
from espnet_shadower.data.config import read_config

CONFIG = Path(__file__).parents[1] / "egs2/TEMPLATE/vc1/conf/paper/aas_vc.yaml"
FEATURES = {"source": {"dim": 144, "hop_length": 160}, "target": {"dim": 80, "hop_length": 256}}


def measure(peer: bool, batch: int, device: str) -> tuple[float, float, int]:
    torch.set_num_threads(1)
    config = read_config(CONFIG) | {"features": FEATURES}
    if peer:
        os.environ["SHADOWER_FP32"] = "1"
        registry.aligner_choices.classes["jets"] = JETSAligner
        config["aligner"] = "jets"
    before = reset_peak(device)
    model = registry.build_model(config).to(device)
    optimiser = torch.optim.Adam(model.parameters(), 8e-5, fused=True)
    with torch.device(device):  # about five seconds an utterance
        data = {
            "source": torch.randn(batch, 496, 144), "source_lengths": torch.full((batch,), 496),
            "target": torch.randn(batch, 320, 80), "target_lengths": torch.full((batch,), 320),
        }  # fmt: skip

    def step() -> None:
        model(**data)[0].backward()
        optimiser.step()
        optimiser.zero_grad()

    time = seconds(step, 1 if device == "cpu" else 8, device)
    return time, peak(device) - before, sum(weight.numel() for weight in model.parameters())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batch", type=int, default=4)
    parser.add_argument("--device", default="cpu")
    args = parser.parse_args()
    for name, peer in ("peer", True), ("ours", False):
        time, memory, size = isolated(measure, peer, args.batch, args.device)
        print(f"{name}: {time:.3f} s, {memory / 1000:.1f} GB, {size / 1e6:.0f}M parameters")
