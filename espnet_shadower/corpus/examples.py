"""Training examples: the source and target features of a set, with what else a loss may need."""

from collections.abc import Sequence
from pathlib import Path

import kaldiio
import numpy as np

from espnet_shadower.data.audio import RATE
from espnet_shadower.data.errors import InputError
from espnet_shadower.data.features import pool, read_settings
from espnet_shadower.data.files import atomic, read_jsonl
from espnet_shadower.data.kaldi import read_map, read_roles, write_map


def write_examples(
    data: Path, sources: Sequence[Path], targets: Sequence[Path], annotation: Path | None, out: Path
) -> None:
    """Pair each source feature folder with its target. Several pairs are pooled."""
    prefixes = [f"{folder.name}-" * (len(sources) > 1) for folder in sources]
    rows = read_roles(data, sorted({folder.name for folder in [*sources, *targets]}))
    pool(dict(zip(prefixes, sources, strict=True)), out / "source")
    pool(dict(zip(prefixes, targets, strict=True)), out / "target")
    utterances = {
        prefix + id: roles[folder.name]
        for prefix, folder in zip(prefixes, targets, strict=True)
        for id, roles in rows.items()
    }
    write_map(out / "text", {id: u.text for id, u in utterances.items()})
    if any(u.shadower for u in utterances.values()):
        write_map(out / "shadower", {id: u.shadower for id, u in utterances.items()})
    if annotation:
        if [folder.name for folder in sources] != ["l2r"]:
            raise InputError(
                "the PPG-DTW loss marks the learner's frames, so the source must be l2r"
            )
        _write_breakdowns(annotation, sources[0], out)


def _write_breakdowns(annotation: Path, source: Path, out: Path) -> None:
    """Each source frame gets the PPG-DTW score of the word that it lies in."""
    step = read_settings(source)["hop_length"] / RATE
    starts, shapes = read_map(source / "utt2start"), read_map(source / "shape")
    offsets = {}
    with atomic(out / "breakdown.ark") as scratch, open(scratch, "wb") as file:
        for record in read_jsonl(annotation / "words.jsonl"):
            id = record["id"]
            times = float(starts[id]) + step * (np.arange(int(shapes[id].split(",")[0])) + 0.5)
            scores = np.zeros((len(times), 1), np.float32)
            for word in record.get("words", ()):
                if word["start"] is not None:
                    scores[(word["start"] <= times) & (times < word["end"])] = word["breakdown"]
            offsets[id] = f"{out / 'breakdown.ark'}:{file.tell() + len(id.encode()) + 1}"
            kaldiio.save_ark(file, {id: scores})
    write_map(out / "breakdown.scp", offsets)


def trainer_arguments(examples: Path) -> list[str]:
    """ESPnet's data options for a folder that holds the examples of train/ and dev/."""
    entries = [
        ("source/feats.scp", "source", "kaldi_ark"), ("target/feats.scp", "target", "kaldi_ark"),
        ("text", "text", "text"), ("shadower", "shadower", "text"),
        ("breakdown.scp", "breakdown", "kaldi_ark"),
    ]  # fmt: skip
    arguments = []
    for option, folder in ("train", examples / "train"), ("valid", examples / "dev"):
        arguments += [f"--{option}_shape_file", str(folder / "target" / "shape")]
        for file, name, kind in entries:
            if (folder / file).exists():
                arguments += [
                    f"--{option}_data_path_and_name_and_type",
                    f"{folder / file},{name},{kind}",
                ]
    return arguments
