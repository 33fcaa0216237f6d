"""Kill a tiny recipe at seeded moments, and check that the same command finishes it properly.

The full set of 20: tools/venv/bin/python tests/recipes/kill_recipe.py NEW_FOLDER
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support import SHADOWER, SHORT, TINY, run, run_recipe

EXP = "exp/aas_vc_l2r_s1"
# What to remove so that a step runs, and the file whose appearance times the kill.
# A ".partial-" file exists only while it is being saved.
MOMENTS = [
    ("data", "data/takes/l2r/*.wav"),
    ("data", "data/takes/truth/*.json"),
    ("data", "data/dev/l2r/text"),
    ("dump/check", "dump/check/check.log"),
    ("dump/ppg", "dump/ppg/*/*/ark/.partial-*"),
    ("dump/ppg", "dump/ppg/dev/l2r/feats.scp"),
    ("dump/mel", "dump/mel/*/*/ark/*.ark"),
    ("exp/annotation", "exp/annotation/eval/plot/.partial-*"),
    ("exp/annotation", "exp/annotation/eval/detail/*.json"),
    (EXP, f"{EXP}/train/examples/train/text"),
    (EXP, f"{EXP}/train/.partial-*.pth"),
    (EXP, f"{EXP}/train/checkpoint.pth"),
    (EXP, f"{EXP}/train/1epoch.pth"),
    (EXP, f"{EXP}/train/2epoch.pth"),
    (f"{EXP}/eval", f"{EXP}/eval/wav/*.wav"),
    (f"{EXP}/eval", f"{EXP}/eval/alignment/.partial-*"),
    (f"{EXP}/eval/listen dump/scoring", "dump/scoring/*.npz"),
    (f"{EXP}/eval/listen", f"{EXP}/eval/listen/*.wav"),
    (f"{EXP}/packed", f"{EXP}/packed/.partial-*"),
    (f"{EXP}/packed", f"{EXP}/packed/*.zip"),
]


def products(folder):
    patterns = (
        "dump/*/*/*/ark/*.ark",
        "exp/annotation/eval/words.jsonl",
        f"{EXP}/eval/wav/*",
        f"{EXP}/eval/results.json",
    )
    return {str(path): path.read_bytes() for pattern in patterns for path in folder.glob(pattern)}


def kill_and_finish(folder, index):
    """`folder` is a finished recipe, and must end up with the same products."""
    expected, (outputs, sign) = products(folder), MOMENTS[index]
    for output in outputs.split():
        shutil.rmtree(folder / output)
    command = ["./run.sh", *TINY, "--override", SHORT, "--stop_stage", "8"]
    recipe = subprocess.Popen(
        command,
        cwd=folder,
        start_new_session=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while not any(".partial-" in sign or path.name[0] != "." for path in folder.glob(sign)):
        assert recipe.poll() is None, f"the recipe ended before {sign} appeared"
        time.sleep(0.0005)
    time.sleep(random.Random(index).uniform(0, 0.002))
    os.killpg(recipe.pid, signal.SIGKILL)
    assert recipe.wait() == -signal.SIGKILL
    run_recipe(folder, "--stop_stage", "8")
    assert products(folder) == expected
    assert list(folder.glob(f"{EXP}/packed/*.zip")) and not list(folder.rglob(".partial-*"))


if __name__ == "__main__":
    folder = Path(sys.argv[1]).absolute()
    run(SHADOWER, "new", folder)
    run_recipe(folder, "--stop_stage", "8")
    for index, (_, sign) in enumerate(MOMENTS):
        kill_and_finish(folder, index)
        print(f"{index + 1} of {len(MOMENTS)}: survived a kill at {sign}", flush=True)
