"""Runs the examples of docs/extending.md as they are written there."""

import json
import os
import re
import sys
from pathlib import Path

from support import LINDA, ROOT, SHORT, run, say

from espnet_shadower.data.audio import write_audio

BLOCKS = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL)


def test_the_three_examples_in_a_row(tmp_path):
    for name in ("train", "dev", "eval"):
        for role, wave in ("alice", say("Good morning.", LINDA)), ("bob", say("Good morning.")):
            write_audio(tmp_path / "corpus" / name / role / "one.wav", wave)
        (tmp_path / "corpus" / name / "one.txt").write_text("Good morning.\n")
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PIP_TARGET": str(tmp_path / "site"), "PYTHONPATH": str(tmp_path / "site"),
        "PIP_NO_BUILD_ISOLATION": "0", "PIP_NO_INDEX": "1",
    }  # fmt: skip
    short = f'./run.sh --threads 1 --nj 1 --override "{SHORT} batch_size=1"'
    assert len(BLOCKS) == 3
    for block, folder in zip(BLOCKS, [tmp_path, tmp_path / "mine", tmp_path / "mine"], strict=True):
        run(
            "bash",
            "-ec",
            re.sub(r"^\./run.sh", short, block, flags=re.MULTILINE),
            cwd=folder,
            env=environment,
        )
        if "local/data.sh" in block:
            assert (
                json.loads((tmp_path / "mine/exp/aas_vc_alice_bob/eval/results.json").read_text())[
                    "source_wer"
                ]
                == 0
            )
    results = json.loads((tmp_path / "mine/exp/aas_vc_alice_bob/eval/results.json").read_text())
    assert results["length_ratio"] > 0 and "wer" not in results
    assert "frontend: ppg" in (tmp_path / "mine/exp/asr/config.yaml").read_text()
    assert (tmp_path / "mine/exp/asr/decode/1best_recog/text").read_text().startswith("one")
