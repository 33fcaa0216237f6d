"""MCD, F0 and DURR beside s3prl_vc.evaluate.dtw_based, on pairs of real CMU ARCTIC recordings."""

import argparse
import time
from pathlib import Path

import numpy as np
from s3prl_vc.evaluate.dtw_based import calculate_mcd_f0

from espnet_shadower.data.audio import RATE, read_audio
from espnet_shadower.score.acoustic import analyse, compare

NAMES = ("mcd", "f0_rmse", "f0_corr", "durr")


def ours(x: np.ndarray, y: np.ndarray) -> list[float]:
    metrics = compare(analyse(x, 60, 500), analyse(y, 60, 500))
    return [metrics[name] for name in NAMES]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path)
corpus = parser.parse_args().corpus
files = [sorted(corpus.glob(f"cmu_us_{speaker}_arctic/wav/*"))[:12] for speaker in ("bdl", "slt")]
pairs = [(read_audio(x), read_audio(y)) for x, y in zip(*files, strict=True)]
results = []
for name, function in (
    ("s3prl-vc", lambda x, y: calculate_mcd_f0(x, y, RATE, 60, 500)),
    ("ours", ours),
):
    function(*pairs[0])
    start = time.process_time()
    results.append(np.array([function(*pair) for pair in pairs]))
    print(
        f"{name}: {(time.process_time() - start) / len(pairs):.2f} s a pair;",
        results[-1].mean(0).round(4),
    )
gaps = (np.abs(results[1] - results[0]) / np.abs(results[0]).clip(min=1e-9)).max(0)
print(
    "largest gap on one pair:",
    ", ".join(f"{n} {gap:.3%}" for n, gap in zip(NAMES, gaps, strict=True)),
)
