"""Which inputs and settings made a folder, so that a recipe reuses it only while they hold.

`.stamp` holds a hash of the inputs from the moment work starts, and the list of outputs once it
has finished. Work that was interrupted goes on under the same hash; another hash starts afresh.
"""

import glob
import hashlib
import json
import os
import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from espnet_shadower.data.errors import InputError, map_all
from espnet_shadower.data.files import PARTIAL_PREFIX, read_json, write_json
from espnet_shadower.data.kaldi import read_dir

_NAME = ".stamp"


def file_hash(path: Path) -> str:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha1").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def _files(folder: Path, follow_links: bool = False) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, followlinks=follow_links):
        folders[:] = sorted(name for name in folders if name not in ("__pycache__", ".git"))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def path_hash(path: Path) -> object:
    """A file's content, a finished folder's stamp, or the content of any other folder."""
    if (path / _NAME).exists():
        stamp = read_json(path / _NAME)
        if "outputs" not in stamp:
            raise InputError(f"{path} is unfinished; run the stage that makes it")
        return stamp["hash"]
    if path.is_dir():
        return {str(f.relative_to(path)): file_hash(f) for f in _files(path, True) if f.exists()}
    return file_hash(path)


def with_files(value: Any) -> Any:
    """A configuration in which each setting that names a file or folder includes its content."""
    if isinstance(value, dict):
        return {key: with_files(item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_files(item) for item in value]
    if isinstance(value, str) and is_local_path(path := value.split(":")[0]):  # as in init_param
        return [value, path_hash(Path(path))]
    return value


def is_local_path(value: object) -> bool:
    """A folder counts only with a slash in it, because a plain word may name one by chance."""
    return isinstance(value, str) and (
        os.path.isfile(value) or ("/" in value and os.path.isdir(value))
    )


def audio_hash(folder: Path) -> object:
    """The sound of a Kaldi directory, wherever its files are kept."""

    def recording(audio: str) -> object:
        if not audio.endswith("|"):
            return file_hash(Path(audio))
        return [file_hash(Path(w)) if os.path.isfile(w) else w for w in shlex.split(audio[:-1])]

    utterances = read_dir(folder).values()
    names = sorted({utterance.audio for utterance in utterances})
    hashes = dict(zip(names, map_all(recording, names), strict=True))
    return [(u.id, hashes[u.audio], u.span) for u in utterances]


def begin(folder: Path, inputs: object, on_change: str = "delete") -> bool:
    """Prepare `folder` for work on `inputs`. Returns False if that work is already done.

    What other inputs left there is deleted, moved to a sibling named `<name>.old-<time>` until
    those inputs return ("backup"), or left to the user, who may also edit it ("keep").
    """
    digest = hashlib.sha1(json.dumps(inputs, sort_keys=True, default=str).encode()).hexdigest()
    if on_change == "backup" and _read(folder).get("hash") != digest:
        _exchange(folder, digest)
    stamp = _read(folder)
    if stamp.get("hash") == digest and "outputs" in stamp:
        sizes = {name: _size(folder / name) for name in stamp["outputs"]}
        damaged = [
            name
            for name, size in stamp["outputs"].items()
            if sizes[name] is None or (sizes[name] != size and on_change != "keep")
        ]
        if not damaged:
            return False
        for name in damaged:
            (folder / name).unlink(missing_ok=True)
    elif stamp.get("hash") != digest and on_change != "keep" and any(_files(folder)):
        # A folder without a stamp is not ours to delete.
        if not stamp:
            _exchange(folder, digest)
        else:
            write_json(
                folder / _NAME, {"hash": None}
            )  # a kill during the deletion must not leave it valid
            shutil.rmtree(folder)
    for leftover in folder.rglob(PARTIAL_PREFIX + "*"):
        if leftover.is_file():
            leftover.unlink()
    write_json(folder / _NAME, {"hash": digest})
    return True


def _read(folder: Path) -> dict[str, Any]:
    return read_json(folder / _NAME) if (folder / _NAME).exists() else {}


def _exchange(folder: Path, digest: str) -> None:
    """Set `folder` aside, and bring back the backup that these inputs made, if there is one."""
    if any(_files(folder)):
        old = folder.rename(f"{folder}.old-{datetime.now():%Y%m%d-%H%M%S.%f}")
        print(f"{folder} was made from other inputs; it is kept as {old}", file=sys.stderr)
    for old in folder.parent.glob(f"{glob.escape(folder.name)}.old-*"):
        if _read(old).get("hash") == digest:
            shutil.rmtree(folder, ignore_errors=True)  # it holds no file but its stamp
            old.rename(folder)
            return


def finish(folder: Path, patterns: Sequence[str] = ()) -> None:
    """Record the outputs: the files that match `patterns`, or all but the logs."""
    found = [path for pattern in patterns for path in folder.glob(pattern)]
    files = found if patterns else [path for path in _files(folder) if path.suffix != ".log"]
    outputs = {str(path.relative_to(folder)): _size(path) for path in files}
    write_json(folder / _NAME, read_json(folder / _NAME) | {"outputs": outputs})


def _size(path: Path) -> int | None:
    return path.stat().st_size if path.exists() else None
