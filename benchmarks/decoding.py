"""VTN's cached decoding beside ESPnet's `forward_one_step` loop, on the same untrained weights."""

from pathlib import Path

import torch
from common import seconds
from espnet2.legacy.nets.pytorch_backend.transformer.mask import subsequent_mask

from espnet_shadower import registry
from espnet_shadower.data.config import read_config
from espnet_shadower.vc.vtn import VTN

CONF = Path(__file__).parents[1] / "egs2/TEMPLATE/vc1/conf"


def stock(vtn: VTN, source: torch.Tensor, steps: int) -> torch.Tensor:
    """As ESPnet's Transformer TTS decodes, with the cache that its decoder offers."""
    sources = source.view(-1, vtn.input_reduction * source.size(1))
    memory = vtn.encode(sources[None], torch.tensor([len(sources)]), None)
    inputs, groups, cache = source.new_zeros(1, 1, source.size(1)), [], None
    for step in range(1, steps + 1):
        hidden, cache = vtn.decoder.forward_one_step(
            vtn.through_prenet(inputs), subsequent_mask(step)[None], memory, cache=cache
        )
        weights = vtn.decoder.decoders[-1].src_attn.attn[0, : vtn.guided_heads, -1].mean(0)
        groups.append(vtn.emit(hidden, weights, sources).view(vtn.reduction, -1))
        inputs = torch.cat([inputs, groups[-1][None, -1:]], 1)
        if vtn.stop(hidden) > 0:
            break
    features = torch.cat(groups)[None]
    return (vtn.postnet(features, torch.ones(features.shape[:2])) if vtn.postnet else features)[0]


def measure(file: str, dim: int, hop: int, length: int) -> None:
    config, shape = read_config(CONF / file), {"dim": dim, "hop_length": hop}
    config["vc_conf"] |= {"max_ratio": 1, "prenet_dropout": 0, "window": 0}  # ESPnet has none
    vtn = registry.build_model(config | {"features": {"source": shape, "target": shape}}).eval().vc
    vtn.stop.bias.fill_(-99)
    source = torch.randn(length * 16000 // hop, dim)
    output = vtn.inference(source, None, None).features
    steps = len(output) // vtn.reduction
    gap = (stock(vtn, source, steps) - output).abs().max()
    theirs = seconds(lambda: stock(vtn, source, steps), 1)
    ours = seconds(lambda: vtn.inference(source, None, None), 1)
    print(
        f"{file}, {length} s: stock {theirs:.3f} s, ours {ours:.3f} s, {theirs / ours:.1f}x, "
        f"largest difference {gap:.0e}"
    )


torch.set_num_threads(1)
torch.set_grad_enabled(False)
for size in ("vtn.yaml", 800, 320), ("paper/vtn.yaml", 144, 160):
    for length in 3, 12:
        measure(*size, length)
