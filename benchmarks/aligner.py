"""The aligner's forward pass, search and backward pass, beside ESPnet's JETS aligner."""

import torch
from common import isolated, peak, reset_peak, seconds
from jets import JETSAligner

from espnet_shadower.align import AASAligner

SHAPES = [(16, 40, 190, 384), (16, 125, 312, 384), (4, 125, 312, 1536)]


def measure(kind: type, batch: int, tokens: int, frames: int, width: int) -> tuple[float, float]:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    aligner = kind(width, 80)

    def step(batch: int, tokens: int, frames: int) -> None:
        shares = torch.linspace(1, 0.8, batch)
        source = torch.randn(batch, tokens, width, requires_grad=True)
        lengths = (shares * tokens).long(), (shares * frames).long()
        aligner(source, lengths[0], torch.randn(batch, frames, 80), lengths[1]).loss.backward()

    step(2, 5, 10)  # compiles both searches
    before = reset_peak()
    return seconds(lambda: step(batch, tokens, frames), repeats=1), peak() - before


if __name__ == "__main__":
    print(
        "| Batch x source x target, width | JETS | Ours | Faster | Smaller |\n|---|---|---|---|---|"
    )
    for shape in SHAPES:
        theirs, ours = (isolated(measure, kind, *shape) for kind in (JETSAligner, AASAligner))
        print(
            "| {} x {} x {}, {} |".format(*shape),
            *(f"{1000 * time:.0f} ms, {memory:.0f} MB |" for time, memory in (theirs, ours)),
            f"{theirs[0] / ours[0]:.0f}x | {theirs[1] / ours[1]:.0f}x |",
        )
