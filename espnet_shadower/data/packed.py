"""Packed models: one zip, in espnet_model_zoo's layout, with all that inference needs."""

import os
import shutil
import tempfile
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from espnet_shadower.data.config import write_config
from espnet_shadower.data.errors import InputError
from espnet_shadower.data.files import PARTIAL_PREFIX, atomic
from espnet_shadower.data.stamp import file_hash

_LARGEST = 20 * 10**9  # bytes, unpacked


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "espnet_shadower")


def write_zip(folder: Path, path: Path) -> None:
    files = sorted(str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file())
    listed = {name: name for name in files if name != "system.yaml"}
    write_config(folder / "meta.yaml", {"yaml_files": {"system": "system.yaml"}, "files": listed})
    with atomic(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ["meta.yaml", *files]:
            archive.write(folder / name, name)


def locate(model: str | Path) -> Path:
    """The folder of a model given as an experiment folder, a packed zip or a model-zoo name."""
    path = Path(model).expanduser()
    if not path.exists():
        if isinstance(model, Path) or path.is_absolute() or path.parent.exists():
            raise InputError(f"{model}: no such file or folder")
        path = _download(model)
    if path.is_dir() and not (path / "system.yaml").exists():
        raise InputError(f"{model}: no system.yaml in it; stage 6 of a recipe writes that")
    return path if path.is_dir() else _unpack(path)


def _download(name: str) -> Path:
    from espnet_model_zoo.downloader import ModelDownloader

    try:
        path = Path(ModelDownloader(cache_folder() / "zoo").download(name))
    except Exception as error:  # each host's client has its own
        cause = str(error).splitlines()[0]
        raise InputError(
            f"{name}: no such file or folder, nor a model to download ({cause})"
        ) from error
    return next(path.glob("*.zip"), path)  # a Hugging Face repository holds the zip, or its files


def _unpack(path: Path) -> Path:
    """By content, so that a zip that was replaced is never mistaken for the one before it."""
    folder = cache_folder() / file_hash(path)
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=PARTIAL_PREFIX, dir=folder.parent))
    try:
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if not (scratch / name).resolve().is_relative_to(scratch.resolve()):
                    raise InputError(f"{path}: its member {name} points outside the model")
            if "system.yaml" not in archive.namelist():
                raise InputError(f"{path}: not a packed shadower; it holds no system.yaml")
            if sum(member.file_size for member in archive.infolist()) > _LARGEST:
                raise InputError(f"{path}: it unpacks to more than {_LARGEST // 10**9} GB")
            archive.extractall(scratch)
        with suppress(OSError):  # another process was first
            scratch.rename(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path}: a damaged zip ({error})") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return folder
