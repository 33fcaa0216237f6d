"""Simulated triplets: making the takes that are missing, then listing them as Kaldi directories."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from espnet_shadower.data.audio import RATE, read_audio, require_sound, write_audio
from espnet_shadower.data.files import read_json, write_json, write_jsonl, write_text
from espnet_shadower.data.kaldi import Utterance, write_dir
from espnet_shadower.data.text import spoken_words, tokenize
from espnet_shadower.simulate.learner import Learner
from espnet_shadower.simulate.sentences import distinct_sentences
from espnet_shadower.simulate.shadower import ReadWord, shadow

LOW_SCORE = 5  # a real learner's word that the experts scored this or less is a breakdown
_READINGS_A_LEARNER = 5


@dataclass
class Reading:
    id: str
    set: str
    speaker: str
    script: str
    audio: Path | None = None  # a real learner's recording
    scores: Sequence[int] = ()  # for a real learner, the experts' for each token of the script
    voice: str | None = None  # a generated learner's


def generated_readings(
    sizes: dict[str, int], voices: Sequence[str], sentences: Path | None, taken: Sequence[str] = ()
) -> list[Reading]:
    """Readings for each set. No two share a sentence, and no two sets share a learner."""
    scripts = iter(distinct_sentences(sum(sizes.values()), sentences, 0, taken))
    readings = []
    # Held-out sets first, so that they stay the same when train grows.
    for name in sorted(sizes, key=lambda name: name == "train"):
        for index in range(sizes[name]):
            learner, take = divmod(index, _READINGS_A_LEARNER)
            speaker = f"gen{name}{learner:05d}"
            voice = voices[learner % len(voices)]
            readings.append(Reading(f"{speaker}-{take}", name, speaker, next(scripts), voice=voice))
    return readings


def _random(*names: str) -> np.random.Generator:
    return np.random.default_rng([zlib.crc32(name.encode()) for name in names])


def _path(takes: Path, role: str, id: str) -> Path:
    return takes / role / f"{id}.{'json' if role == 'truth' else 'wav'}"


def simulate(reading: Reading, takes: Path, shadowers: Sequence[str], device: str = "cpu") -> None:
    """Write the takes of one reading, unless all are there. They depend on its id alone."""
    ids = _ids(reading, shadowers)
    wanted = [_path(takes, role, id) for id in ids for role in ("s1", "ss", "truth")]
    if all(path.exists() for path in [*wanted, reading.audio or _path(takes, "l2r", reading.id)]):
        return
    if reading.audio:
        wave = require_sound(read_audio(reading.audio), str(reading.audio))
        words = _locate(reading, wave, device)
    else:
        assert reading.voice
        learner = Learner.draw(reading.voice, _random(reading.speaker))
        wave, words = learner.read(spoken_words(reading.script), _random(reading.id), device)
        write_audio(_path(takes, "l2r", reading.id), wave)
    for id, voice in ids.items():
        truth = [{"word": w.word, "breakdown": w.breakdown, "l2r": w.span} for w in words]
        for role in ("s1", "ss"):
            take, spans = shadow(
                words, len(wave) / RATE, _random(id, role), role == "ss", voice, device
            )
            write_audio(_path(takes, role, id), take)
            truth = [entry | {role: span} for entry, span in zip(truth, spans, strict=True)]
        write_json(_path(takes, "truth", id), {"id": id, "words": truth})


def _locate(reading: Reading, wave: np.ndarray, device: str) -> list[ReadWord]:
    from espnet_shadower.align.ctc import align_words
    from espnet_shadower.frontend.recogniser import hear_speech, load_recogniser

    pairs = zip(tokenize(reading.script), reading.scores, strict=True)
    words = [(word, score <= LOW_SCORE) for token, score in pairs for word in token.spoken]
    heard = hear_speech(load_recogniser(device=device), wave)
    spans = align_words(heard.emissions, [word for word, _ in words], wave)
    return [
        ReadWord(word, (span.start, span.end) if span else None, broken)
        for (word, broken), span in zip(words, spans, strict=True)
    ]


def _ids(reading: Reading, shadowers: Sequence[str]) -> dict[str, str]:
    if len(shadowers) == 1:
        return {reading.id: shadowers[0]}
    return {f"{reading.id}-{voice}": voice for voice in shadowers}


def write_sets(
    readings: Sequence[Reading], takes: Path, shadowers: Sequence[str], out: Path
) -> None:
    """Write `out/<set>/<role>/`, and `planted.jsonl`: the truth, which marks a set as simulated."""
    for name in sorted({reading.set for reading in readings}):
        rows = [
            (r, id, v) for r in readings if r.set == name for id, v in _ids(r, shadowers).items()
        ]
        for role in ("l2r", "s1", "ss"):
            utterances = []
            for reading, id, voice in rows:
                if role == "l2r":
                    audio = reading.audio or _path(takes, role, reading.id)
                else:
                    audio = _path(takes, role, id)
                shadower = voice if len(shadowers) > 1 else None
                utterances.append(
                    Utterance(
                        id, str(audio.absolute()), reading.script, reading.speaker, None, shadower
                    )
                )
            write_dir(out / name / role, utterances)
            write_text(out / name / role / "voices", " ".join(shadowers) * (role != "l2r"))
        truths = (read_json(_path(takes, "truth", id)) for id in sorted(id for _, id, _ in rows))
        write_jsonl(out / name / "planted.jsonl", truths)
