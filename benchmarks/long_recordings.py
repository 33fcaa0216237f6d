"""`import` and `annotate` on long recordings joined from a speechocean762 recipe's sentences.

The learners are real and the shadower is simulated. A cut is right if it lies between the last
word of one sentence and the first of the next, as timed on each sentence's own recording.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from commands import SHADOWER, cost_of

from espnet_shadower.corpus.manifest import ROLES
from espnet_shadower.data.audio import RATE, write_audio
from espnet_shadower.data.files import read_jsonl
from espnet_shadower.data.kaldi import read_roles

SLACK = 0.03


def join(triplets: list, per_recording: int, folder: Path) -> dict[str, dict[str, np.ndarray]]:
    """Write the recordings and their table. Returns each sentence's pauses before and after."""
    random, rows, pauses = np.random.default_rng(0), ["id,learner,set,script,l2r,s1,ss"], {}
    for first in range(0, len(triplets) - per_recording + 1, per_recording):
        group = triplets[first : first + per_recording]
        for role in ROLES:
            pieces, edges = [np.zeros(round(RATE * random.uniform(0.5, 2)) * (role == "s1"))], [0.0]
            for takes, words in group:
                spans = [word[role] for word in words if word[role]]
                start = max(0, spans[0][0] - random.uniform(0.1, 0.4))
                offset = sum(map(len, pieces)) / RATE - start
                edges += [offset + spans[0][0], offset + spans[-1][1]]
                wave = takes[role].read()[round(RATE * start) : round(RATE * (spans[-1][1] + 0.15))]
                pieces += [wave, np.zeros(round(RATE * random.uniform(0, 1.2)))]
            wave = np.concatenate(pieces)
            write_audio(
                folder / f"{first}{role}.wav", wave + 1e-3 * random.standard_normal(len(wave))
            )
            gaps = np.reshape([*edges, len(wave) / RATE], (-1, 2))
            for number in range(len(group)):
                pauses.setdefault(f"x-{first}-{number + 1:04d}", {})[role] = gaps[
                    number : number + 2
                ]
        script = " ".join(takes["ss"].text.capitalize() + "." for takes, _ in group)
        rows.append(f"{first},x,eval,{script}," + ",".join(f"{first}{role}.wav" for role in ROLES))
    (folder / "table.csv").write_text("\n".join(rows))
    return pauses


def timed(folder: Path, *arguments: str) -> str:
    seconds = sum(path.stat().st_size for path in folder.glob("*.wav")) / 2 / RATE
    start = time.perf_counter()
    cost, wall = cost_of([*SHADOWER, *arguments], folder), time.perf_counter() - start
    return (
        f"{arguments[0]}: {seconds / 60:.0f} min of audio in {wall:.0f} s, or "
        f"{cost.core_seconds:.0f} core-seconds, and {cost.gigabytes:.1f} GB"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("--sentences", type=int, default=8, help="in each recording")
    parser.add_argument("--limit", type=int, default=296, help="sentences in all")
    args = parser.parse_args()
    triplets = []
    for name in ("eval", "dev", "train"):
        takes = read_roles(args.recipe / "data" / name, ROLES)
        triplets += [
            (takes[r["id"]], r["words"])
            for r in read_jsonl(args.recipe / "data" / name / "planted.jsonl")
        ]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        pauses = join(triplets[: args.limit], args.sentences, folder)
        print(timed(folder, "import", "table.csv", "--out", "data"))
        cuts = read_roles(folder / "data" / "eval", ROLES)
        for role in ROLES:
            right = sum(
                low - SLACK <= cut <= high + SLACK
                for id, takes in cuts.items()
                for cut, (low, high) in zip(takes[role].span, pauses[id][role], strict=True)
            )
            print(
                f"{role}: {right / (2 * len(pauses)):.1%} of {2 * len(pauses)} cuts in the "
                f"true pause"
            )
        print(timed(folder, "annotate", "data/eval", "--out", "annotation"))
