"""From a table and its recordings to Kaldi directories of sentence triplets."""

import shutil
import uuid
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from espnet_shadower.corpus.manifest import ROLES, Triplet
from espnet_shadower.data.audio import MAX_TAKE_SECONDS, read_audio, require_sound, write_audio
from espnet_shadower.data.errors import InputError, raise_all
from espnet_shadower.data.files import PARTIAL_PREFIX, read_json, write_json
from espnet_shadower.data.kaldi import Utterance, write_dir

if TYPE_CHECKING:
    from espnet_shadower.corpus.cutting import Sentence

_REPORT = "import.json"


class Import:
    """Works in a scratch folder beside `out`, which changes only when everything has succeeded."""

    def __init__(self, triplets: list[Triplet], out: Path, channels: dict[str, int | None]) -> None:
        self.triplets, self.out, self.channels = triplets, out.resolve(), channels
        self.folders = ["audio", *sorted({triplet.set for triplet in triplets})]
        self.replaced = read_json(out / _REPORT)["folders"] if (out / _REPORT).exists() else []
        raise_all([
            f"{out / name} is not from an earlier import; move it, or choose another --out"
            for name in self.folders if (out / name).exists() and name not in self.replaced
        ])  # fmt: skip
        raise_all([
            f"{t.row}: {t.row.path(role)} lies in a folder that this import would replace"
            for t in triplets for role in ROLES for name in self.replaced
            if t.row.path(role).resolve().is_relative_to(self.out / name)
        ])  # fmt: skip
        self.scratch = self.out.with_name(f"{PARTIAL_PREFIX}{uuid.uuid4().hex}")

    def __enter__(self) -> "Import":
        return self

    def __exit__(self, *exception: object) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _audio(self, triplet: Triplet, role: str) -> Path:
        return Path("audio", role, f"{triplet.id}.wav")

    def convert(self, triplet: Triplet) -> list[str]:
        """Copy a triplet's recordings as 16 kHz mono. Returns what is wrong with them."""
        problems = []
        for role in filter(triplet.row.__getitem__, ROLES):
            path = triplet.row.path(role)
            try:
                wave = require_sound(
                    read_audio(path, self.channels[role], MAX_TAKE_SECONDS), str(path)
                )
                if "\0" not in triplet.id:
                    write_audio(self.scratch / self._audio(triplet, role), wave)
            except InputError as error:
                problems.append(f"{triplet.row}, {role}: {error}")
        return problems

    def cut(self, triplet: Triplet, device: str) -> list["Sentence"]:
        from espnet_shadower.corpus.cutting import cut
        from espnet_shadower.frontend.recogniser import load_recogniser

        recogniser = load_recogniser(device=device)
        waves = {role: read_audio(self.scratch / self._audio(triplet, role)) for role in ROLES}
        try:
            return cut(triplet.row["script"], waves, recogniser)
        except InputError as error:
            raise InputError(f"{triplet.row}: {error}") from error

    def publish(self, cuts: list[list["Sentence"]]) -> dict[str, Any]:
        """Write the directories and move them into place. Returns the report, as in import.json."""
        sets: dict[str, dict[str, list[Utterance]]] = defaultdict(lambda: defaultdict(list))
        skipped = []
        for triplet, sentences in zip(self.triplets, cuts, strict=True):
            for number, sentence in enumerate(sentences, 1):
                id = f"{triplet.id}-{number:04d}"
                if sentence.problem:
                    skipped.append(
                        f"{triplet.row}, sentence {number} ({sentence.text}): {sentence.problem}"
                    )
                    continue
                for role in ROLES:
                    audio = str(self.out / self._audio(triplet, role))
                    sets[triplet.set][role].append(
                        Utterance(
                            id,
                            audio,
                            sentence.text,
                            triplet.learner,
                            sentence.spans[role],
                            triplet.shadower,
                        )
                    )
        if not sets:
            raise_all(["no sentence could be cut", *skipped])
        for name, roles in sets.items():
            for role, utterances in roles.items():
                write_dir(self.scratch / name / role, utterances)
        summary = {name: _summary(sets[name]["l2r"]) for name in sorted(sets, reverse=True)}
        report = {"sets": summary, "skipped": skipped, "folders": ["audio", *sets]}
        write_json(self.scratch / _REPORT, report)
        if not self.out.exists():
            self.scratch.rename(self.out)
            return report
        # Claimed first, so that the next import can replace them if this one is killed half way.
        write_json(self.out / _REPORT, {"folders": sorted({*self.replaced, *self.folders})})
        for name in self.replaced:
            if (self.out / name).exists():
                (self.out / name).rename(self.scratch / f".{name}")
        for name in ("audio", *sets, _REPORT):
            (self.scratch / name).rename(self.out / name)
        return report


def _summary(utterances: list[Utterance]) -> dict[str, float]:
    seconds = sum(u.span[1] - u.span[0] for u in utterances if u.span)
    return {
        "learners": len({utterance.speaker for utterance in utterances}),
        "triplets": len(utterances),
        "hours": round(seconds / 3600, 3),
        "mean_seconds": round(seconds / len(utterances), 1),
    }
