"""Pictures of alignments."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from espnet_shadower.data.files import atomic


def alignment_figure(weights: np.ndarray, title: str, path: np.ndarray | None = None) -> Figure:
    """A model's (target, source) `weights`. With a DTW `path` beside them: the paper's Figure 3."""
    figure = Figure(figsize=(5 if path is None else 10, 3.8), layout="tight")
    panels = figure.subplots(1, 1 if path is None else 2, squeeze=False)[0]
    panels[0].imshow(
        weights.T, origin="lower", aspect="auto", interpolation="nearest", cmap="Blues"
    )
    panels[0].set(xlabel="output step", ylabel="source step", title="The model's alignment")
    if path is not None:
        panels[1].plot(path[:, 1], path[:, 0])
        panels[1].set(xlabel="reference frame", ylabel="source frame", title="PPG-DTW path")
        panels[1].margins(0)
    figure.suptitle(title, parse_math=False)
    return figure


def save_figure(figure: Figure, path: Path) -> None:
    with atomic(path) as scratch:
        figure.savefig(scratch, dpi=90)
