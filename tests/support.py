"""Speech, files and commands that many tests need."""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path

import av
import numpy as np
import soxr

from espnet_shadower.data.audio import write_audio
from espnet_shadower.data.kaldi import Utterance, write_dir
from espnet_shadower.data.text import spoken_words
from espnet_shadower.simulate.voice import Word, load_voice

ROOT = Path(__file__).parents[1]
SHADOWER = str(Path(sys.executable).with_name("shadower"))
JOHN, LINDA = "en_US-john-medium", "en_US-ljspeech-medium"
SENTENCE = "The children were walking along the river this morning."
TINY = [
    "--train_size", "6", "--dev_size", "2", "--eval_size", "3", "--voices", JOHN,
    "--threads", "1", "--nj", "1",
]  # fmt: skip
SHORT = "max_epoch=2 num_iters_per_epoch=3 batch_size=3"


@cache
def timed(text, voice=JOHN, seed=0, pace=1.0):
    """Speech that starts after 0.3 s, and the time of each spoken word."""
    speaker = load_voice(voice)
    words = [Word(speaker.phonemes(word), start=0.3) for word in spoken_words(text)]
    random = np.random.default_rng(seed)
    wave, times = speaker.say(words, random, pace)
    wave = np.pad(wave, (0, 4000))
    return wave + 3e-4 * random.standard_normal(len(wave), np.float32), times


def say(text, voice=JOHN, seed=0, pace=1.0):
    return timed(text, voice, seed, pace)[0]


def encode(path, wave, codec, rate, stereo=False):
    """Write 16 kHz `wave` with FFmpeg."""
    samples = np.tile(soxr.resample(wave, 16000, rate), (1 + stereo, 1))
    layout = "stereo" if stereo else "mono"
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(samples, "fltp", layout)
        frame.sample_rate, frame.pts = rate, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def write_set(folder, rows):
    """`rows` is {id: (script, {role: wave})}."""
    for role in next(iter(rows.values()))[1]:
        paths = {id: folder / "audio" / role / f"{id}.wav" for id in rows}
        for id, (_, waves) in rows.items():
            write_audio(paths[id], waves[role])
        write_dir(folder / role, [Utterance(id, str(paths[id]), rows[id][0], id) for id in rows])
    return folder


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def run(*command, cwd=None, fails=False, **options):
    """Returns stdout and stderr together."""
    done = subprocess.run(
        [str(word) for word in command], cwd=cwd, text=True, stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT, **options,
    )  # fmt: skip
    assert bool(done.returncode) == fails, done.stdout
    return done.stdout


def run_recipe(folder, *options, override="", **settings):
    return run(
        "./run.sh", *TINY, "--override", f"{SHORT} {override}", *options, cwd=folder, **settings
    )


def stamps(folder):
    """When each step of a recipe last ran."""
    return {
        str(p.parent.relative_to(folder)): p.stat().st_mtime_ns
        for p in folder.rglob(".stamp")
        if "log" not in p.relative_to(folder).parts
    }
