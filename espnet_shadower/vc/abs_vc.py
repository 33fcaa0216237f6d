"""The interface of a conversion network. It sees normalised features and nothing else."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from espnet_shadower.align.aas import AbsAligner


@dataclass
class VCSpec:
    """What the data and the rest of the configuration decide."""

    source_dim: int
    target_dim: int
    frame_ratio: float  # target frames for each source frame of the same stretch of time
    shadowers: int  # 0 where the corpus names none
    build_aligner: Callable[[int, int], AbsAligner]


@dataclass
class Batch:
    """Batch first, and zero on padding."""

    source: Tensor
    source_lengths: Tensor
    target: Tensor
    target_lengths: Tensor
    shadower: Tensor | None = None  # (batch,)
    phones: Tensor | None = None  # of the script, counted from 1; for auxiliary losses alone
    phones_lengths: Tensor | None = None
    breakdown: Tensor | None = None  # (batch, source), 0 to 1


@dataclass
class Losses:
    loss: Tensor
    stats: dict[str, Tensor]
    alignment: Tensor | None = None  # (batch, target steps, source steps)

    @classmethod
    def weighted(
        cls,
        terms: dict[str, Tensor],
        weights: dict[str, float] | None = None,
        alignment: Tensor | None = None,
    ) -> "Losses":
        """The sum of `terms`, each of which is logged. A term with a weight is auxiliary."""
        weights = weights or {}
        total = torch.stack([weights.get(name, 1) * term for name, term in terms.items()]).sum()
        main = torch.stack([term for name, term in terms.items() if name not in weights]).sum()
        stats = {f"{name}_loss": term.detach() for name, term in terms.items()}
        # Auxiliary losses overfit long before the output does, so they must not pick the epoch.
        return cls(total, stats | {"loss": main.detach(), "total_loss": total.detach()}, alignment)


@dataclass
class Conversion:
    features: Tensor  # (frames, target_dim)
    alignment: Tensor | None = None  # (target steps, source steps)
    capped: bool = False  # whether the length cap ended it
    breakdown: Tensor | None = None  # (source frames,)


class AbsVC(nn.Module, ABC):
    """Built as `cls(spec, **vc_conf)`."""

    @abstractmethod
    def forward(self, batch: Batch) -> Losses: ...

    @abstractmethod
    def inference(
        self, source: Tensor, shadower: Tensor | None, voice: Tensor | None
    ) -> Conversion:
        """Convert one (frames, source_dim) utterance.

        `shadower` has shape (1,). `voice` is a sample of target features, for a network that
        imitates the voice it is given.
        """
