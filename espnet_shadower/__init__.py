"""A virtual shadower: voice conversion that imitates a native listener repeating a learner."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from espnet_shadower.feedback.shadower import Shadower

__all__ = ["Shadower"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    if name != "Shadower":
        raise AttributeError(name)
    from espnet_shadower.feedback.shadower import Shadower  # on demand, because it imports torch

    return Shadower
