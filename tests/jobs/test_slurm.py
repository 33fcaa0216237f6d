import json
import os
import shlex
import shutil
from pathlib import Path

import pytest
from support import SHADOWER, SHORT, TINY, run

from espnet_shadower.jobs.request import Request
from espnet_shadower.jobs.slurm import sbatch_options

needs_slurm = pytest.mark.skipif(
    not shutil.which("slurmctld") or os.geteuid() != 0,
    reason="needs the slurm-wlm and munge packages, and root to start them",
)


def on_slurm(script, folder):
    return run(
        Path(__file__).with_name("with_slurm.sh"), "bash", "-ec", script, cwd=folder, timeout=800
    )


def test_kaldis_options_become_sbatchs():
    words = "--gpu 2 --mem 4G --num_threads 3 --partition p --max-jobs-run 5 JOB=1:9 JOB.log true"
    assert sorted(sbatch_options(Request.parse(words.split()))) == [
        "--array=1-9%5", "--cpus-per-task=3", "--gres=gpu:2", "--mem=4G", "--partition=p",
    ]  # fmt: skip


@needs_slurm
def test_a_recipe_on_slurm_trains_on_two_nodes_and_matches_the_local_features(
    finished_recipe, tmp_path
):
    folder = tmp_path / "on slurm"
    run(SHADOWER, "new", folder)
    commands = folder / "cmd.sh"
    commands.write_text(commands.read_text().replace('="shadower run"', '="utils/slurm.pl"'))
    options = [*TINY, "--nj", "2", "--num_nodes", "2", "--annotate_sets", "", "--override", SHORT]
    on_slurm(shlex.join(["./run.sh", *options]), folder)
    archives = sorted(finished_recipe.glob("dump/*/*/*/ark/*.ark"))
    assert len(archives) == 5
    assert all(
        p.read_bytes() == (folder / p.relative_to(finished_recipe)).read_bytes() for p in archives
    )
    assert ":0/2]" in (folder / "exp/aas_vc_l2r_s1/train/train.log").read_text()  # rank 0 of 2
    assert (
        json.loads((folder / "exp/aas_vc_l2r_s1/eval/results.json").read_text())["utterances"] == 3
    )


@needs_slurm
def test_a_failure_is_named_and_an_interrupted_recipe_cancels_its_jobs(tmp_path):
    run(SHADOWER, "new", tmp_path / "r")
    script = f"""
        {shlex.quote(SHADOWER)} slurm JOB=1:2 JOB.log test JOB = 1 || true
        sed -i 's|="shadower run"|="utils/slurm.pl"|' cmd.sh
        ./run.sh --nj 2 & recipe=$!
        until [ -f data/log/simulate.2.log ]; do sleep 0.2; done
        kill $recipe; wait $recipe || true
        echo "left: $(squeue --noheader --states running,pending | wc -l)"
    """
    printed = on_slurm(script, tmp_path / "r")
    assert "1 of 2 jobs failed; see 2.log" in printed
    assert "left: 0" in printed
