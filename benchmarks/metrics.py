"""MCD, F0 and DURR beside s3prl_vc.evaluate.dtw_based, on pairs of real CMU ARCTIC recordings."""

import argparse
import time
from pathlib import Path

import numpy as np
from s3prl_vc.evaluate.dtw_based import calculate_mcd_f0

from espnet_shadower.data.audio import RATE, read_audio
from espnet_shadower.score.acoustic import analyse, compare

NAMES = ("mcd", "f0_rmse", "f0_corr", "durr")
F0_RANGE = 60, 500
SYSTEMS = 9  # of the grid, which share the analysis of each reference


def measure(output: np.ndarray, reference: np.ndarray) -> tuple[np.ndarray, ...]:
    """The peer's metrics, ours, and the times of the peer, our reference and the rest of ours."""
    clock = [time.process_time()]
    theirs = calculate_mcd_f0(output, reference, RATE, *F0_RANGE)
    clock.append(time.process_time())
    analysis = analyse(reference, *F0_RANGE)
    clock.append(time.process_time())
    ours = compare(analyse(output, *F0_RANGE), analysis)
    clock.append(time.process_time())
    return np.array(theirs), np.array([ours[name] for name in NAMES]), np.diff(clock)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
corpus = parser.parse_args().corpus
files = [sorted(corpus.glob(f"cmu_us_{speaker}_arctic/wav/*"))[:13] for speaker in ("bdl", "slt")]
_warm_up, *rows = (measure(read_audio(x), read_audio(y)) for x, y in zip(*files, strict=True))
theirs, ours, times = map(np.array, zip(*rows, strict=True))
gaps = (np.abs(ours - theirs) / np.abs(theirs).clip(min=1e-9)).max(0)
for name, a, b, gap in zip(NAMES, theirs.mean(0), ours.mean(0), gaps, strict=True):
    print(f"{name}: s3prl-vc {a:.4f}, ours {b:.4f}, largest gap on one pair {gap:.3%}")
peer, shared, own = times.mean(0)
for label, seconds in ("one system", shared + own), ("the grid", shared / SYSTEMS + own):
    print(f"{label}: s3prl-vc {peer:.2f} s a pair, ours {seconds:.2f} s, {peer / seconds:.1f}x")
