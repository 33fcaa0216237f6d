"""Monotonic alignment: learned (AAS), between two takes (DTW), and of a script (CTC)."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from espnet_shadower.align.aas import AASAligner, AbsAligner, Alignment

__all__ = ["AASAligner", "AbsAligner", "Alignment"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(name)
    from espnet_shadower.align import aas  # on demand, because DTW and CTC need no torch

    return getattr(aas, name)
