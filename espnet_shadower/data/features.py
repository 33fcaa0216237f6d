"""Feature folders: Kaldi archives, with their statistics and the settings that made them.

Utterances are stored in fixed chunks, so the files do not depend on how many jobs wrote them.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import kaldiio
import numpy as np

from espnet_shadower.data.config import Config, differences
from espnet_shadower.data.errors import InputError
from espnet_shadower.data.files import atomic, read_json, write_json
from espnet_shadower.data.kaldi import read_map, write_map

_CHUNK = 20
_TWO_BYTES = 3  # Kaldi's kTwoByteAuto


def chunks(folder: Path, ids: Sequence[str]) -> dict[Path, Sequence[str]]:
    starts = range(0, len(ids), _CHUNK)
    return {folder / "ark" / f"{i // _CHUNK}.ark": ids[i : i + _CHUNK] for i in starts}


def has_chunk(archive: Path) -> bool:
    return archive.exists() and archive.with_suffix(".json").exists()


def write_chunk(
    archive: Path, matrices: Mapping[str, np.ndarray], starts: Sequence[float], settings: Config
) -> None:
    """`starts` says where each matrix begins in its recording, in seconds."""
    entries = {}
    with atomic(archive) as scratch, open(scratch, "wb") as file:
        for (id, matrix), start in zip(matrices.items(), starts, strict=True):
            offset = file.tell() + len(id.encode()) + 1
            entries[id] = {"offset": offset, "frames": len(matrix), "start": start}
            kaldiio.save_ark(file, {id: matrix}, compression_method=_TWO_BYTES)
    frames = np.concatenate(list(matrices.values()), dtype=np.float64)
    sums = {"sum": frames.sum(0).tolist(), "sum_square": np.square(frames).sum(0).tolist()}
    write_json(archive.with_suffix(".json"), {"entries": entries, "settings": settings, **sums})


def write_index(folder: Path, ids: Sequence[str]) -> None:
    """Once every chunk is there: feats.scp, shape, utt2start, stats.npz and settings.json."""
    parts = {path: read_json(path.with_suffix(".json")) for path in chunks(folder, ids)}
    entries = {
        id: entry | {"where": f"{path}:{entry['offset']}"}
        for path, part in parts.items()
        for id, entry in part["entries"].items()
    }
    total, square = (np.sum([p[key] for p in parts.values()], 0) for key in ("sum", "sum_square"))
    with atomic(folder / "stats.npz") as scratch:
        count = sum(entry["frames"] for entry in entries.values())
        np.savez(scratch, count=count, sum=total, sum_square=square)
    write_map(folder / "shape", {id: f"{e['frames']},{len(total)}" for id, e in entries.items()})
    write_map(folder / "utt2start", {id: entry["start"] for id, entry in entries.items()})
    write_map(folder / "feats.scp", {id: entry["where"] for id, entry in entries.items()})
    write_json(folder / "settings.json", next(iter(parts.values()))["settings"])


def pool(folders: Mapping[str, Path], out: Path) -> None:
    """List feature folders as one. Each folder's key goes in front of its ids."""
    for name in ("feats.scp", "shape"):
        rows = {key + id: x for key, f in folders.items() for id, x in read_map(f / name).items()}
        write_map(out / name, rows)
    stats = [dict(np.load(folder / "stats.npz")) for folder in folders.values()]
    with atomic(out / "stats.npz") as scratch:
        count, total, square = (
            sum(p[key] for p in stats) for key in ("count", "sum", "sum_square")
        )
        np.savez(scratch, count=count, sum=total, sum_square=square)
    write_json(out / "settings.json", read_settings(next(iter(folders.values()))))


def read_features(folder: Path) -> Mapping[str, np.ndarray]:
    """Matrices by id, each read when it is asked for."""
    read_map(folder / "feats.scp")  # for its clear errors
    return kaldiio.load_scp(str(folder / "feats.scp"))


def read_statistics(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """The mean and standard deviation of each dimension."""
    with np.load(folder / "stats.npz") as stats:
        mean = stats["sum"] / stats["count"]
        variance = stats["sum_square"] / stats["count"] - mean**2
    # A posterior that is almost always zero would otherwise be blown up when it is not.
    return mean, np.sqrt(np.maximum(variance, 1e-3))


def read_settings(folder: Path) -> Config:
    """`kind`, `dim`, `hop_length`, and `made_with`: the settings of the frontend."""
    return read_json(folder / "settings.json")


def require_same(folder: Path, made_with: Config) -> None:
    if found := differences(read_settings(folder)["made_with"], made_with):
        raise InputError(
            f"{folder} was made with other settings than the model's: {'; '.join(found)}"
        )
