"""speechocean762 as readings to shadow. Breakdowns fall on the words its experts scored low."""

import zlib
from pathlib import Path

from espnet_shadower.data.errors import InputError, raise_all
from espnet_shadower.data.files import read_json
from espnet_shadower.data.kaldi import read_map
from espnet_shadower.data.text import spoken_words, tokenize
from espnet_shadower.simulate.triplets import Reading

_OFFICIAL_TEST_SPEAKERS = 125


def read_scores(corpus: Path) -> dict[str, list[int]]:
    """The experts' score, 0 to 10, of each word of each reading."""
    for path in (corpus / "resource" / "scores.json", corpus / "scores.json"):
        if path.exists():
            return {id: [w["accuracy"] for w in r["words"]] for id, r in read_json(path).items()}
    raise InputError(f"{corpus}: no scores.json here or in resource/; is this speechocean762?")


def read_corpus(corpus: Path) -> list[Reading]:
    """Every reading. Its `set` is the corpus's own folder, `train` or `test`."""
    scores, readings, problems = read_scores(corpus), [], []
    for part in ("train", "test"):
        audio, text, speakers = (
            read_map(corpus / part / n) for n in ("wav.scp", "text", "utt2spk")
        )
        for id in sorted(audio):
            if id not in text or id not in speakers:
                problems.append(f"{corpus / part}: {id} is missing from text or utt2spk")
            elif len(scores.get(id, ())) != len(tokenize(text[id])):
                problems.append(f"{corpus}: scores.json does not score each word of {id}")
            elif not (corpus / audio[id]).is_file():
                problems.append(f"{corpus / audio[id]}: no such file")
            else:
                speaker = speakers[id]
                readings.append(
                    Reading(
                        f"{speaker}-{id}", part, speaker, text[id], corpus / audio[id], scores[id]
                    )
                )
    raise_all(problems)
    return readings


def split(readings: list[Reading], sizes: dict[str, int]) -> list[Reading]:
    """Eval comes from `test`, and dev from one in twenty `train` speakers.

    A set with a size is cut down to it, evenly over its speakers. Training readings of a sentence
    that dev or eval holds are left out.
    """
    speakers = sorted({r.speaker for r in readings if r.set == "train"})
    sets: dict[str, list[Reading]] = {"eval": [], "dev": [], "train": []}
    for reading in sorted(readings, key=lambda r: zlib.crc32(r.id.encode())):
        dev = reading.speaker in speakers[len(speakers) // 10 :: 20]
        sets["eval" if reading.set == "test" else "dev" if dev else "train"].append(reading)
    chosen: list[Reading] = []
    for name, members in sets.items():
        held_out = {tuple(spoken_words(reading.script)) for reading in chosen}
        turns: dict[str, int] = {}
        ranked = []
        for reading in members:
            if tuple(spoken_words(reading.script)) not in held_out:
                turns[reading.speaker] = turns.get(reading.speaker, 0) + 1
                reading.set = name
                ranked.append((turns[reading.speaker], reading.id, reading))
        chosen += [reading for *_, reading in sorted(ranked)[: sizes.get(name) or None]]
    return chosen


def describe_eval(readings: list[Reading]) -> str:
    """Say what eval is drawn from. Call before `split`."""
    speakers = len({r.speaker for r in readings if r.set == "test"})
    if speakers == _OFFICIAL_TEST_SPEAKERS:
        return "Eval is drawn from the official test set of speechocean762."
    return f"Eval is drawn from {speakers} speakers of speechocean762, not its official test set."
