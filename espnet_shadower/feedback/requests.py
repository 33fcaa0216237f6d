"""The recordings that `shadower feedback` was asked about, each with an id of its own."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from espnet_shadower.data.errors import raise_all
from espnet_shadower.data.ids import safe_ids
from espnet_shadower.data.table import read_table


@dataclass
class Request:
    id: str
    audio: Path | None  # None where the table's cell is empty
    script: str | None
    learner: str = ""


def from_files(paths: Sequence[Path], script: str | None) -> list[Request]:
    paths = list(dict.fromkeys(paths))
    names = _names(paths)
    ids = safe_ids(names)
    return [Request(ids[name], path, script) for name, path in zip(names, paths, strict=True)]


def from_table(table: Path) -> list[Request]:
    rows = read_table(table, ("audio", "script"), ("id", "learner"))
    paths = [row.path("audio") if row["audio"] else None for row in rows]
    stems = _names(
        [path or Path(f"row{row.number}") for row, path in zip(rows, paths, strict=True)]
    )
    shared = Counter(stems)  # one recording may stand in two rows
    names = [
        row["id"] or stem + f"-row{row.number}" * (shared[stem] > 1)
        for row, stem in zip(rows, stems, strict=True)
    ]
    first = dict(reversed(list(zip(names, rows, strict=True))))
    raise_all([
        f"{row}: its id, {name}, is also that of row {first[name].number}"
        for name, row in zip(names, rows, strict=True) if first[name] is not row
    ])  # fmt: skip
    ids = safe_ids(names)
    return [
        Request(ids[name], path, row["script"] or None, row["learner"])
        for name, path, row in zip(names, paths, rows, strict=True)
    ]


def _names(paths: Sequence[Path]) -> list[str]:
    """A file's stem, or as much of its path as tells it from the others with that stem."""
    counts = Counter(path.stem for path in set(paths))
    alike = [path.absolute() for path in paths if counts[path.stem] > 1]
    root = os.path.commonpath([path.parent for path in alike]) if alike else ""
    return [path.stem if counts[path.stem] == 1 else os.path.relpath(path, root) for path in paths]
