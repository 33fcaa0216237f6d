"""Automatic alignment search: durations learned from the two sequences alone."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from espnet_shadower.align.lattice import sum_and_search


def length_mask(lengths: Tensor, size: int) -> Tensor:
    """(batch, size), true on real frames."""
    return torch.arange(size, device=lengths.device) < lengths[:, None]


@dataclass
class Alignment:
    loss: Tensor
    durations: Tensor  # (batch, source); zero on padding, each row sums to its target's length
    log_probs: Tensor | None = None  # (batch, target, source), for plots
    stats: dict[str, Tensor] = field(default_factory=dict)


class AbsAligner(nn.Module, ABC):
    """Built as `cls(source_dim, target_dim, **aligner_conf)`. Sequences are batch first."""

    @abstractmethod
    def forward(
        self, source: Tensor, source_lengths: Tensor, target: Tensor, target_lengths: Tensor
    ) -> Alignment: ...


class AASAligner(AbsAligner):
    """Each target frame picks a source token by squared distance in a small learned space.

    The loss is the forward-sum loss plus `binarisation_weight` times the binarisation loss, each
    a mean over the batch of a mean over an utterance's frames.
    """

    def __init__(
        self,
        source_dim: int,
        target_dim: int,
        width: int = 80,
        prior_weight: float = 1.0,
        binarisation_weight: float = 1.0,
    ) -> None:
        super().__init__()
        self.prior_weight, self.binarisation_weight = prior_weight, binarisation_weight
        self.embed_source = _Embedding(source_dim, width)
        self.embed_target = _Embedding(target_dim, width)

    def forward(
        self, source: Tensor, source_lengths: Tensor, target: Tensor, target_lengths: Tensor
    ) -> Alignment:
        for name, x, lengths in (
            ("source", source, source_lengths),
            ("target", target, target_lengths),
        ):
            if lengths.min() < 1 or lengths.max() > x.size(1):
                raise ValueError(f"{name} lengths must be 1 to {x.size(1)}, not {lengths.tolist()}")
        token_mask = length_mask(source_lengths.to(source.device), source.size(1))
        frame_mask = length_mask(target_lengths.to(target.device), target.size(1))
        tokens = self.embed_source(source, token_mask)
        frames = self.embed_target(target, frame_mask)
        with torch.autocast(source.device.type, enabled=False):
            exact = torch.promote_types(tokens.dtype, torch.float32)
            tokens, frames = tokens.to(exact), frames.to(exact)
            # -|frame - token|^2 / 2, less the term that the softmax over tokens cancels.
            bias = (-0.5 * tokens.square().sum(-1)).masked_fill(~token_mask, -1e9)
            log_probs = torch.baddbmm(bias[:, None], frames, tokens.mT).log_softmax(-1)

        totals, shares, path = (
            torch.from_numpy(array).to(log_probs.device)
            for array in sum_and_search(
                log_probs.detach().cpu().numpy(),
                source_lengths.cpu().long().numpy(),
                target_lengths.cpu().long().numpy(),
                self.prior_weight,
            )
        )
        counts = frame_mask.sum(1)
        forward_sum = -(_KnownGradient.apply(log_probs, totals.to(exact), shares) / counts).mean()
        on_path = log_probs.gather(2, path[..., None])[..., 0] * frame_mask
        binarisation = -(on_path.sum(1) / counts).mean()
        durations = path.new_zeros(token_mask.shape).scatter_add_(1, path, frame_mask.long())
        return Alignment(
            forward_sum + self.binarisation_weight * binarisation,
            durations,
            log_probs.detach(),
            {"forward_sum_loss": forward_sum.detach(), "binarisation_loss": binarisation.detach()},
        )


class _KnownGradient(torch.autograd.Function):
    """Attach the lattice's own gradient to the totals that it computed outside autograd."""

    @staticmethod
    def forward(ctx, log_probs: Tensor, totals: Tensor, shares: Tensor) -> Tensor:  # type: ignore[no-untyped-def]
        ctx.save_for_backward(shares)
        return totals.clone()

    @staticmethod
    def backward(ctx, gradient: Tensor) -> tuple[Tensor, None, None]:  # type: ignore[no-untyped-def]
        return ctx.saved_tensors[0] * gradient[:, None, None], None, None


class _Embedding(nn.Module):
    def __init__(self, dim: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(dim, width)
        self.context = nn.Conv2d(width, width, (1, 3), padding=(0, 1))

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        padding = ~mask[..., None]
        x = self.project(x.masked_fill(padding, 0))
        image = F.relu(x).masked_fill(padding, 0)[:, None].permute(0, 3, 1, 2)
        # Scaled so that the first scores are nearly flat, and the prior leads.
        return 0.5 * (x + self.context(image)[:, :, 0].mT)
