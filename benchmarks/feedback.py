"""The shipped model on speechocean762 speakers that it never heard, and on native speakers."""

import argparse
import re
from pathlib import Path

import jiwer
import numpy as np

from espnet_shadower import Shadower
from espnet_shadower.data.audio import read_audio
from espnet_shadower.data.errors import InputError
from espnet_shadower.frontend.recogniser import load_recogniser
from espnet_shadower.score.content import departures, normalise
from espnet_shadower.simulate.speechocean import read_corpus, split
from espnet_shadower.simulate.triplets import LOW_SCORE


def learners(shadower: Shadower, corpus: Path, name: str, count: int) -> None:
    readings = [r for r in split(read_corpus(corpus), {name: count}) if r.set == name]
    rows, refused = [], 0
    for reading in readings:
        script, wave = normalise(reading.script), read_audio(reading.audio)
        try:
            result = shadower(wave, script)
        except InputError:
            refused += 1
            continue
        said, read = (load_recogniser()(audio).text for audio in (result.audio, wave))
        errors = np.zeros(len(result.words))
        for chunk in jiwer.process_words(script, said).alignments[0]:
            if chunk.type == "insert":  # counted against the word before it
                errors[max(0, chunk.ref_start_idx - 1)] += chunk.hyp_end_idx - chunk.hyp_start_idx
            elif chunk.type != "equal":
                errors[chunk.ref_start_idx : chunk.ref_end_idx] += 1
        for index, (word, score) in enumerate(zip(result.words, reading.scores, strict=True)):
            departed = (index in departures(script, heard) for heard in (said, read))
            rows.append((score <= LOW_SCORE, word.label != "clear", *departed, errors[index]))
    low, marked, voice, recogniser, errors = np.array(rows).T
    print(
        f"{len(readings)} readings, {refused} refused; {len(low)} words, {low.mean():.1%} "
        f"low, {marked.mean():.1%} marked"
    )
    print(
        f"WER of the voice on the words that the experts found clear: {errors[low == 0].mean():.1%}"
    )
    print(
        f"the voice departs on {voice[marked == 1].mean():.1%} of marked words, "
        f"{voice[marked == 0].mean():.1%} of the others"
    )
    chance = np.full(len(low), voice.mean())
    for label, found in {
        "marks": marked,
        "voice": voice,
        "recogniser": recogniser,
        "chance": chance,
    }.items():
        print(
            f"F1 against the low scores, {label}: "
            f"{2 * (found @ low) / (found.sum() + low.sum()):.3f}"
        )


def natives(shadower: Shadower, corpus: Path, count: int) -> None:
    for folder in sorted(corpus.glob("cmu_us_*_arctic")):
        prompts = re.findall(r'\( (\S+) "(.*)" \)', (folder / "etc/txt.done.data").read_text())[
            -count:
        ]
        results = [shadower(next(folder.glob(f"wav/{id}.*")), text) for id, text in prompts]
        labels = [word.label != "clear" for result in results for word in result.words]
        print(
            f"{folder.name}: {len(results)} used, {np.mean(labels):.1%} of {len(labels)} "
            f"words marked"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speechocean762", type=Path)
    parser.add_argument("--arctic", type=Path)
    parser.add_argument("--set", default="eval", help="dev, while tuning")
    parser.add_argument("--count", type=int, default=200)
    args = parser.parse_args()
    model = Shadower.from_pretrained()
    if args.speechocean762:
        learners(model, args.speechocean762, args.set, args.count)
    if args.arctic:
        natives(model, args.arctic, args.count // 5)
