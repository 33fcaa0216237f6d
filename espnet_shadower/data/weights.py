"""Files of network weights."""

import io
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch

from espnet_shadower.data.config import differences
from espnet_shadower.data.errors import InputError
from espnet_shadower.data.files import atomic

_torch_save = torch.save


def save_whole(value: Any, path: Any, **options: Any) -> None:
    """`torch.save`, except that a file is replaced only by a complete one."""
    if not isinstance(path, str | Path):
        return _torch_save(value, path, **options)
    # Through memory, because torch reports a full disk as an "unexpected pos".
    buffer = io.BytesIO()
    _torch_save(value, buffer, **options)
    with atomic(Path(path)) as scratch:
        scratch.write_bytes(buffer.getbuffer())


def saving_whole() -> AbstractContextManager[Any]:
    """Inside this, other packages' trainers, which have no hook for saving, use `save_whole`."""
    return patch("torch.save", save_whole)


def read_weights(path: Path, key: str = "") -> dict[str, torch.Tensor]:
    """Read tensors alone, never code. `key` leads to them in a nested file, as in "a.b"."""
    try:
        weights = torch.load(path, map_location="cpu", weights_only=True)
        for part in key.split(".") if key else ():
            weights = weights[part]
        return {name: tensor.detach() for name, tensor in weights.items()}
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or 'damaged'}") from error
    except Exception as error:  # a damaged pickle raises nearly anything
        raise InputError(f"{path}: damaged, or not a file of plain weights") from error


def set_weights(module: torch.nn.Module, weights: dict[str, torch.Tensor], path: Path) -> None:
    """Every weight of the module must be there and must fit, and none may be left over."""
    found = {name: tuple(tensor.shape) for name, tensor in weights.items()}
    expected = {name: tuple(tensor.shape) for name, tensor in module.state_dict().items()}
    if wrong := differences(found, expected):
        raise InputError(
            f"{path} does not fit the model in {len(wrong)} tensors, such as {wrong[0]}"
        )
    module.load_state_dict(weights)
