"""Kaldi data directories. A set holds one for each role, and the roles share utterance ids."""

import io
import math
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from espnet_shadower.data.errors import InputError, map_all, raise_all
from espnet_shadower.data.files import read_text, write_text

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True)
class Utterance:
    id: str
    audio: str  # a path, or a command that ends in "|"
    text: str
    speaker: str
    span: tuple[float, float] | None = None  # seconds; an end of -1 is the recording's end
    shadower: str | None = None

    def read(self, allow_silent: bool = False) -> "np.ndarray":
        from espnet_shadower.data.audio import RATE, require_sound

        try:
            if self.span is None:
                wave = _read_recording.__wrapped__(self.audio)
            else:
                wave = _read_recording(self.audio)
                start, end = self.span
                if start >= len(wave) / RATE or end > len(wave) / RATE + 0.5:
                    raise InputError(
                        f"the segment {start:g} to {end:g} s lies outside {self.audio}, "
                        f"which lasts {len(wave) / RATE:.2f} s"
                    )
                wave = wave[round(start * RATE) : None if end < 0 else round(end * RATE)]
            return wave if allow_silent else require_sound(wave, self.audio)
        except InputError as error:
            raise InputError(f"{self.id}: {error}") from error


@lru_cache(maxsize=4)  # consecutive segments come from the same recording, in up to three roles
def _read_recording(audio: str) -> "np.ndarray":
    from espnet_shadower.data.audio import decode_audio, read_audio

    if not audio.endswith("|"):
        return read_audio(Path(audio))
    done = subprocess.run(["bash", "-o", "pipefail", "-c", audio[:-1]], capture_output=True)
    if done.returncode:
        raise InputError(f"`{audio}` failed: {done.stderr.decode(errors='replace').strip()}")
    return decode_audio(io.BytesIO(done.stdout), f"`{audio}`")


def read_map(path: Path) -> dict[str, str]:
    """A file of `key value` lines, in any order."""
    entries: dict[str, str] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if fields := line.strip().split(maxsplit=1):
            if fields[0] in entries:
                raise InputError(f"{path}, line {number}: {fields[0]} is listed twice")
            entries[fields[0]] = fields[1] if len(fields) > 1 else ""
    return entries


def write_map(path: Path, entries: Mapping[str, object]) -> None:
    # Python sorts by code point, which is the order of UTF-8 bytes that LC_ALL=C gives.
    write_text(path, "".join(f"{key} {entries[key]}\n" for key in sorted(entries)))


def read_dir(folder: Path) -> dict[str, Utterance]:
    """The utterances of one role, sorted by id. Every inconsistency is reported at once."""
    if not folder.is_dir():
        known = ", ".join(roles_of(folder.parent))
        raise InputError(
            f"{folder}: no such role; the roles here are {known}"
            if known
            else f"{folder}: no such data directory"
        )
    recordings = read_map(folder / "wav.scp")
    names = ["text", "utt2spk", *(n for n in ("segments", "utt2shadower") if (folder / n).exists())]
    tables = dict(zip(names, map_all(lambda name: read_map(folder / name), names), strict=True))
    listing = "segments" if "segments" in tables else "wav.scp"
    ids = sorted(tables.get("segments", recordings))
    if not ids:
        raise InputError(f"{folder / listing}: the file is empty")
    problems = [f"{folder}: the id {id} holds a '/'" for id in ids if "/" in id]
    for name, table in tables.items():
        problems += [f"{folder / name}: nothing for {id}" for id in ids if not table.get(id)]
        extra = sorted(table.keys() - ids)
        problems += [f"{folder / listing}: nothing for {id}, which is in {name}" for id in extra]
    raise_all(problems)

    def utterance(id: str) -> Utterance:
        recording, span = id, None
        if "segments" in tables:
            recording, span = _segment(tables["segments"][id], f"{folder / 'segments'}: {id}")
        if not recordings.get(recording):
            raise InputError(f"{folder / 'wav.scp'}: nothing for {recording}")
        shadower = tables.get("utt2shadower", {}).get(id)
        text, speaker = tables["text"][id], tables["utt2spk"][id]
        return Utterance(id, recordings[recording], text, speaker, span, shadower)

    return dict(zip(ids, map_all(utterance, ids), strict=True))


def _segment(line: str, where: str) -> tuple[str, tuple[float, float]]:
    try:
        recording, first, last = line.split()
        start, end = float(first), float(last)
    except ValueError:
        raise InputError(f"{where}: expected 'recording start end', found '{line}'") from None
    if not (0 <= start < end < math.inf or (start >= 0 and end == -1)):
        raise InputError(f"{where}: a segment cannot run from {first} to {last}")
    return recording, (start, end)


def roles_of(folder: Path) -> list[str]:
    return sorted(path.parent.name for path in folder.glob("*/wav.scp"))


def read_roles(folder: Path, roles: Sequence[str]) -> dict[str, dict[str, Utterance]]:
    """Several roles of a set, as {id: {role: utterance}}. They must hold the same ids."""
    by_role = dict(zip(roles, map_all(lambda role: read_dir(folder / role), roles), strict=True))
    ids = sorted(set().union(*by_role.values()))
    raise_all([
        f"{folder / role}: no utterance {id}, which another role has"
        for role in by_role for id in ids if id not in by_role[role]
    ])  # fmt: skip
    return {id: {role: by_role[role][id] for role in by_role} for id in ids}


def write_dir(folder: Path, utterances: Iterable[Utterance]) -> None:
    """Ids must start with their speaker, as Kaldi requires. Either all have a span, or none."""
    by_id = {utterance.id: utterance for utterance in sorted(utterances, key=lambda u: u.id)}
    speakers = defaultdict(list)
    for id, utterance in by_id.items():
        speakers[utterance.speaker].append(id)
    write_map(folder / "text", {id: " ".join(u.text.split()) for id, u in by_id.items()})
    write_map(folder / "utt2spk", {id: u.speaker for id, u in by_id.items()})
    write_map(folder / "spk2utt", {speaker: " ".join(ids) for speaker, ids in speakers.items()})
    if any(u.shadower for u in by_id.values()):
        write_map(folder / "utt2shadower", {id: u.shadower for id, u in by_id.items()})
    else:
        (folder / "utt2shadower").unlink(missing_ok=True)
    spans = {id: (Path(u.audio).stem, *u.span) for id, u in by_id.items() if u.span}
    if spans:
        write_map(
            folder / "segments", {id: "{} {:.2f} {:.2f}".format(*s) for id, s in spans.items()}
        )
    else:
        (folder / "segments").unlink(missing_ok=True)
    recordings = {spans[id][0] if spans else id: u.audio for id, u in by_id.items()}
    write_map(folder / "wav.scp", recordings)
