"""Annotating a set: the files that `shadower annotate` writes for each triplet."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from espnet_shadower.corpus.manifest import ROLES
from espnet_shadower.data.audio import MAX_TAKE_SECONDS, RATE
from espnet_shadower.data.errors import InputError, map_all
from espnet_shadower.data.features import read_features, read_settings
from espnet_shadower.data.files import read_json, write_json
from espnet_shadower.data.kaldi import read_dir, read_map
from espnet_shadower.data.memo import fingerprint
from espnet_shadower.data.stamp import with_files
from espnet_shadower.data.words import error_record, word_tiers, write_textgrid

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from espnet_shadower.corpus.annotation import Annotation
    from espnet_shadower.frontend.recogniser import Heard

_LABELLED_WORDS = 60  # more would overlap in the plot


class Annotator:
    """The arguments after `features` are the keys of `annotation_conf`.

    `features` holds stage 2's PPG of each role. Where that has a recogniser's hidden layer, it
    stands in for `recogniser` and `layers`, and no recording is heard again.
    """

    def __init__(
        self,
        data: Path,
        out: Path,
        device: str,
        words_only: bool,
        features: Path | None,
        recogniser: str = "facebook/wav2vec2-base-960h",
        layers: Sequence[int] = (6, 9),
        threshold: float = 0.5,
    ) -> None:
        self.roles = dict(
            zip(ROLES, map_all(lambda role: read_dir(data / role), ROLES), strict=True)
        )
        self.ids = sorted(set().union(*self.roles.values()))
        self.out, self.device, self.recogniser = out, device, recogniser
        self.settings = list(layers), threshold, words_only
        made_with = read_settings(features / "ss")["made_with"] if features else {}
        self.stored = {}
        if features and made_with.pop("frontend") == "ppg" and made_with.get("layer"):
            self.stored = {
                role: (read_features(features / role), read_map(features / role / "utt2start"))
                for role in ROLES
            }
            self.recogniser = made_with.get("model", recogniser)
        self._identity = with_files(made_with if self.stored else recogniser)

    def __call__(self, id: str) -> dict[str, Any]:
        """The triplet's line of words.jsonl. Work that is done is not repeated."""
        files = {kind: self.out / kind / f"{id}.{suffix}" for kind, suffix in
                 (("detail", "json"), ("textgrid", "TextGrid"), ("plot", "png"))}  # fmt: skip
        try:
            waves = {role: self._read(role, id) for role in ROLES}
            script = self.roles["l2r"][id].text
            key = fingerprint(script, waves, self._identity, self.settings)
            needed = [files["detail"]] if self.settings[2] else files.values()
            if (
                not all(path.exists() for path in needed)
                or read_json(files["detail"])["key"] != key
            ):
                for path in files.values():
                    path.unlink(missing_ok=True)
                write_json(files["detail"], {"key": key} | self._annotate(id, script, waves, files))
            return read_json(files["detail"])["record"]
        except _Unusable as error:
            for path in files.values():
                path.unlink(missing_ok=True)
            return error_record(id, error)

    def _read(self, role: str, id: str) -> np.ndarray:
        if id not in self.roles[role]:
            raise _Unusable(f"{role} has no such utterance")
        try:
            wave = self.roles[role][id].read()
        except InputError as error:
            raise _Unusable(error) from error
        if len(wave) > MAX_TAKE_SECONDS * RATE:
            raise _Unusable(f"{role} is longer than the limit of {MAX_TAKE_SECONDS} s")
        return wave

    def _hear(self, role: str, id: str, wave: np.ndarray) -> "Heard":
        from espnet_shadower.frontend.ppg import as_heard
        from espnet_shadower.frontend.recogniser import hear_speech, load_recogniser

        recogniser = load_recogniser(self.recogniser, self.device)
        if self.stored:
            features, starts = self.stored[role]
            return as_heard(features[id], float(starts[id]), recogniser)
        for layer in self.settings[0]:
            recogniser.require_layer(layer)
        return hear_speech(recogniser, wave, () if role == "l2r" else self.settings[0])

    def _annotate(
        self, id: str, script: str, waves: dict[str, np.ndarray], files: dict[str, Path]
    ) -> dict[str, Any]:
        from espnet_shadower.align.plot import save_figure
        from espnet_shadower.corpus.annotation import annotate

        heard = {role: self._hear(role, id, wave) for role, wave in waves.items()}
        try:
            result = annotate(script, waves, heard, *self.settings[1:])
        except InputError as error:
            raise _Unusable(error) from error
        if result.tiers:
            tiers = word_tiers(result.words) | result.tiers
            write_textgrid(files["textgrid"], len(waves["l2r"]) / RATE, tiers)
            save_figure(_figure(id, result), files["plot"])
        words = [asdict(word) for word in result.words]
        path = {
            name: np.round(x.astype(float), 3).tolist()
            for name, x in vars(result.comparison).items()
        }
        return {
            "record": {"id": id, "status": "ok", "heard": result.heard, "words": words},
            "path": path,
        }


class _Unusable(Exception):
    """This triplet cannot be annotated. The others still can."""


def _figure(id: str, result: "Annotation") -> "Figure":
    from matplotlib.figure import Figure

    figure, path = Figure(figsize=(9, 5)), result.comparison
    above, below = figure.subplots(
        2, 1, sharex=True, gridspec_kw={"left": 0.08, "right": 0.98, "top": 0.93}
    )
    above.plot(path.ss, path.s1)
    above.set(ylabel="S1 (s)")
    above.set_title(id, parse_math=False)
    below.plot(path.ss, path.distance, linewidth=1)
    below.set(xlabel="SS (s)", ylabel="cosine distance", ylim=(0, 1.5))
    for (start, end, text), word in zip(result.ss_words, result.words, strict=True):
        if word.label == "unclear":
            below.axvspan(start, end, color="tab:orange", alpha=0.3, linewidth=0)
        if len(result.words) <= _LABELLED_WORDS:
            below.text(
                (start + end) / 2, 1.46, text, rotation=90, ha="center", va="top", parse_math=False
            )
    return figure
