"""Results kept under a hash of all that they were computed from, so that none can be stale."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from espnet_shadower import __version__
from espnet_shadower.data.files import atomic, read_json, write_json


def fingerprint(*inputs: object) -> str:
    def plain(value: object) -> str:
        if isinstance(value, np.ndarray):
            return hashlib.sha1(value.tobytes()).hexdigest()
        return str(value)

    text = json.dumps([__version__, inputs], sort_keys=True, default=plain)
    return hashlib.sha1(text.encode()).hexdigest()


class Memo:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def value(self, compute: Callable[[], Any], *inputs: object) -> Any:
        """For what JSON can hold."""
        path = self.folder / f"{fingerprint(*inputs)}.json"
        if not path.exists():
            write_json(path, compute())
        return read_json(path)

    def arrays(
        self, compute: Callable[[], dict[str, Any]], *inputs: object
    ) -> dict[str, np.ndarray]:
        path = self.folder / f"{fingerprint(*inputs)}.npz"
        if not path.exists():
            with atomic(path) as scratch:
                np.savez(scratch, **compute())
        with np.load(path) as stored:
            return dict(stored)
