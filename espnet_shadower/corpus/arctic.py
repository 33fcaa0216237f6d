"""CMU ARCTIC: speakers who read the same sentences, each as a role."""

import re
from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten

from espnet_shadower.data.errors import InputError
from espnet_shadower.data.files import read_text
from espnet_shadower.data.kaldi import Utterance, write_dir


def write_arctic(corpus: Path, speakers: Sequence[str], sizes: dict[str, int], out: Path) -> None:
    """The last sentences are eval and those before them dev. A train size of 0 takes the rest."""
    audio = {}
    texts: dict[str, str] = {}
    for speaker in speakers:
        folder = corpus / f"cmu_us_{speaker}_arctic"
        prompts = dict(
            re.findall(r'\(\s*(\S+) "(.*)"\s*\)', read_text(folder / "etc" / "txt.done.data"))
        )
        audio[speaker] = {path.stem: path.absolute() for path in sorted(folder.glob("wav/*"))}
        texts |= prompts
    ids = [id for id in sorted(texts) if all(id in files for files in audio.values())]
    if left_out := sorted(texts.keys() - ids):
        named = shorten(", ".join(left_out), 300)
        print(f"{len(left_out)} left out, because a speaker has no recording: {named}")
    dev, eval = len(ids) - sizes["dev"] - sizes["eval"], len(ids) - sizes["eval"]
    if dev < 1:
        raise InputError(f"{corpus}: {len(ids)} shared sentences leave none for train")
    sets = {"train": ids[:dev][: sizes["train"] or None], "dev": ids[dev:eval], "eval": ids[eval:]}
    for name, members in sets.items():
        for speaker, files in audio.items():
            write_dir(
                out / name / speaker,
                (Utterance(id, str(files[id]), texts[id], speaker) for id in members),
            )
