"""CPU time and peak memory of the commands behind the stages, at one and ten times an input."""

import argparse
import csv
import os
import subprocess
import tempfile
from pathlib import Path

from commands import SHADOWER, cost_of

from espnet_shadower.corpus.manifest import ROLES
from espnet_shadower.data.kaldi import read_roles, write_dir

# Not imported from the package: a child's peak memory starts at its parent's.
SHIPPED = Path(__file__).resolve().parents[1] / "espnet_shadower/feedback/model"
COMMANDS = {
    "check": "data/eval --roles l2r s1 ss",
    "features": "dump/ppg/eval/l2r dump/mel/eval/s1 --data data",
    "annotate": "data/eval --out annotation --keep_going",
    "convert": "data/eval/l2r --model model --out converted",
    "score": "converted/wav --data data/eval --out scores",
    "feedback": "--table class.csv --out report",
}


def prepare(source: Path, count: int, folder: Path) -> None:
    everything = list(read_roles(source, ROLES).values())
    triplets = everything[:: len(everything) // count][:count]
    for role in ROLES:
        write_dir(folder / "data/eval" / role, [triplet[role] for triplet in triplets])
    rows = [(triplet["l2r"].audio, triplet["l2r"].text) for triplet in triplets]
    with open(folder / "class.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("audio", "script"), *rows])
    (folder / "model").symlink_to(SHIPPED)


def measure(command: str, folder: Path) -> str:
    cost = cost_of([*SHADOWER, command, *COMMANDS[command].split()], folder, subprocess.DEVNULL)
    failure = f", exit status {cost.status}" if cost.status else ""
    return f"{cost.core_seconds:.1f} s, {cost.gigabytes:.1f} GB{failure}"


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("set", type=Path, help="such as data/eval of speechocean762")
parser.add_argument("--count", type=int, default=6, help="triplets in the smaller input")
args = parser.parse_args()
os.environ["OMP_NUM_THREADS"] = "1"
for count in args.count, 10 * args.count:
    with tempfile.TemporaryDirectory() as name:
        prepare(args.set, count, Path(name))
        for command in COMMANDS:
            print(f"{command}, {count} triplets: {measure(command, Path(name))}", flush=True)
