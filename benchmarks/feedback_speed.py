"""A loaded Shadower and a cold `shadower feedback`, each beside its peer, on one thread."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from commands import SHADOWER, cost_of
from common import seconds
from transformers import AutoModelForCTC

from espnet_shadower import Shadower
from espnet_shadower.data.audio import RATE, read_audio, write_audio
from espnet_shadower.data.config import read_config
from espnet_shadower.frontend.recogniser import DEFAULT_RECOGNISER
from espnet_shadower.simulate.speechocean import read_corpus
from espnet_shadower.vocoder.parallel_wavegan import import_package

CONFIG = Path(__file__).parents[1] / "egs2/TEMPLATE/vc1/conf/paper/parallel_wavegan.yaml"
TRANSCRIBE = f"""
import sys, soundfile, torch
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor
processor = Wav2Vec2Processor.from_pretrained("{DEFAULT_RECOGNISER}", local_files_only=True)
model = Wav2Vec2ForCTC.from_pretrained("{DEFAULT_RECOGNISER}", local_files_only=True)
inputs = processor(soundfile.read(sys.argv[1])[0], sampling_rate=16000, return_tensors="pt")
with torch.no_grad():
    print(processor.batch_decode(model(**inputs).logits.argmax(-1)))
"""


@torch.no_grad()
def loaded(readings: list[tuple[np.ndarray, str]]) -> None:
    shadower, recogniser = (
        Shadower.from_pretrained(),
        AutoModelForCTC.from_pretrained(DEFAULT_RECOGNISER),
    )
    generator = import_package("models").ParallelWaveGANGenerator(
        **read_config(CONFIG)["generator_params"]
    )
    generator.remove_weight_norm()

    def peer(wave: np.ndarray) -> None:
        recogniser(torch.from_numpy(wave)[None])
        generator.inference(torch.randn(len(wave) // 256, 80))

    peer(readings[0][0][:RATE])
    shadower(*readings.pop())
    for wave, script in readings:
        # Once each: a user's next recording never has the length that the kernels were built for.
        theirs, ours = seconds(lambda: peer(wave), 0), seconds(lambda: shadower(wave, script), 0)  # noqa: B023
        print(
            f"loaded, {len(wave) / RATE:.1f} s: peer {theirs:.2f} s, ours {ours:.2f} s, "
            f"{theirs / ours:.1f}x"
        )


def process(*arguments: str) -> float:
    cost = cost_of(arguments, Path(), subprocess.DEVNULL)
    if cost.status:
        sys.exit(f"{arguments} failed")
    return cost.core_seconds


def cold(wave: np.ndarray, script: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_audio(Path(file := f"{folder}/reading.wav"), wave)
        command = *SHADOWER, "feedback"
        runs = [
            (
                process("-c", TRANSCRIBE, file),
                process(*command, file, "--script", script, "--out", f"{folder}/{n}"),
            )
            for n in range(3)
        ]
    theirs, ours = map(statistics.median, zip(*runs, strict=True))
    print(f"cold: peer {theirs:.1f} s, ours {ours:.1f} s, {ours / theirs:.2f} of its time")
    print(f"--help: {process(*command, '--help'):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speechocean762", type=Path)
    corpus = [r for r in read_corpus(parser.parse_args().speechocean762) if r.set == "test"]
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)
    groups = corpus[30:31], corpus[250:251], corpus[400:408], corpus[:1]
    joined = [
        (np.concatenate([read_audio(r.audio) for r in group]), " ".join(r.script for r in group))
        for group in groups
    ]
    cold(*joined[0])
    loaded(joined)
