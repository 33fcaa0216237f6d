import json
import os
import shutil
import subprocess

import numpy as np
import pytest
import torch
from support import SHORT, TINY, lines, run, run_recipe, stamps

from espnet_shadower.data.errors import InputError
from espnet_shadower.data.features import read_features
from espnet_shadower.tasks.vc import VCTask

EXP = "exp/aas_vc_l2r_s1"


def rerun(recipe, *options, **settings):
    """The steps that running the recipe does again."""
    before = stamps(recipe)
    run_recipe(recipe, *options, **settings)
    return {
        step
        for step, time in stamps(recipe).items()
        if before.get(step) != time and ".old-" not in step
    }


def test_a_run_ends_with_a_model_audio_and_results(finished_recipe):
    exp = finished_recipe / EXP
    results = json.loads((exp / "eval/results.json").read_text())
    metrics = "wer cer s1_wer s1_cer mcd durr source_wer source_s1_wer source_mcd source_f0_rmse"
    assert all(results[name] >= 0 for name in metrics.split())
    assert results["source_wer"] < 70
    described = [
        results[name] for name in ("system", "src", "tgt", "uses_script", "simulated", "utterances")
    ]
    assert described == ["aas_vc", "l2r", "s1", False, True, 3]
    assert "The shadower is simulated." in (finished_recipe / "exp/RESULTS.md").read_text()
    assert "vocoder: piper" in (exp / "system.yaml").read_text()
    assert (exp / "eval/index.html").read_text().count("<audio") == 3 * 4
    for pattern in ("eval/wav/*.wav", "eval/alignment/*.png"):
        assert len(list(exp.glob(pattern))) == 3
    assert list(exp.glob("train/tensorboard/valid/*")) and list(exp.glob("train/att_ws/*/*.png"))
    assert len(lines(finished_recipe / "exp/annotation/eval/words.jsonl")) == 3


def test_the_checkpoint_holds_trains_statistics_and_must_fit(
    finished_recipe, tmp_path, monkeypatch
):
    monkeypatch.chdir(finished_recipe)
    train = finished_recipe / EXP / "train"
    model, _ = VCTask.build_model_from_file(train / "config.yaml", train / "valid.loss.ave.pth")
    frames = np.vstack(list(read_features(finished_recipe / "dump/ppg/train/l2r").values()))
    assert np.allclose(model.source_norm.mean, frames.mean(0), atol=1e-3)
    torch.save(
        {k: x for k, x in model.state_dict().items() if "aligner" not in k}, tmp_path / "part.pth"
    )
    with pytest.raises(InputError, match="does not fit.*aligner"):
        VCTask.build_model_from_file(train / "config.yaml", tmp_path / "part.pth")


def test_a_changed_setting_reruns_exactly_what_depends_on_it(recipe):
    assert rerun(recipe, "--nj", "32") == set()
    assert rerun(recipe, override="scorer_conf.f0_max=400") == {f"{EXP}/eval/listen"}
    changed = rerun(recipe, "--stage", "5", "--stop_stage", "6", override="mel_conf.hop_length=320")
    assert changed == {"dump/mel/train/s1", "dump/mel/dev/s1", f"{EXP}/train", f"{EXP}/eval"}
    assert not (recipe / EXP / "eval/results.json").exists()
    assert "vocoder: griffin_lim" in (recipe / EXP / "system.yaml").read_text()
    assert list(recipe.glob(f"{EXP}/train.old-*/valid.loss.ave.pth"))


def test_more_jobs_than_utterances_give_the_same_features(recipe):
    archive = recipe / "dump/ppg/eval/l2r/ark/0.ark"
    before = archive.read_bytes()
    archive.unlink()
    assert rerun(recipe, "--stop_stage", "2", "--nj", "12") == {"dump/ppg/eval/l2r"}
    assert archive.read_bytes() == before


def test_mistakes_are_named_and_finished_work_is_kept(recipe):
    before = stamps(recipe)
    for options, message in {
        ("--epochs", "3"): "unknown option --epochs",
        ("--nj", "two"): "--nj takes a whole number",
        ("--tgt", "s2"): "no role 's2' in data/train",
        ("--system", "gan"): "no configuration for the system 'gan'",
        ("--override", "vc_conf.depth=3"): "'depth'",
        ("--override", "frontend=mfcc"): "no frontend named mfcc",
    }.items():
        assert message in run_recipe(recipe, *options, fails=True)
    assert stamps(recipe) == before
    (recipe / "empty.wav").touch()
    listing = recipe / "data/dev/s1/wav.scp"
    first, second = (line.split()[0] for line in listing.read_text().splitlines())
    listing.write_text(f"{first} empty.wav\n{second} missing.wav\n")
    assert "missing.wav: No such file" in run_recipe(recipe, fails=True)
    listing.write_text(f"{first} empty.wav\n{second} run.sh\n")
    printed = run_recipe(recipe, fails=True)
    assert "empty.wav: the file is empty" in printed and "run.sh: damaged or not audio" in printed
    assert "dump/check/check.log ends:" in printed
    assert {step for step, time in stamps(recipe).items() if before[step] != time} == {"dump/check"}


def test_a_second_run_waits_for_the_first(recipe):
    with subprocess.Popen(["flock", "exp/.aas_vc_l2r_s1.lock", "sh", "-c", "echo; cat"], cwd=recipe,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:  # fmt: skip
        holder.stdout.readline()
        second = subprocess.Popen(["./run.sh", *TINY, "--override", SHORT, "--stop_stage", "1"],
                                  cwd=recipe, stderr=subprocess.PIPE, text=True)  # fmt: skip
        assert "waiting for another run" in second.stderr.readline()
    assert "Done" in second.communicate()[1]


@pytest.mark.skipif(os.geteuid() != 0, reason="mounting a small disk needs root")
def test_a_full_disk_is_a_clear_error_and_the_run_goes_on_afterwards(recipe):
    shutil.rmtree(recipe / EXP / "train")
    script = f"""
        mkdir {EXP}/train && mount -t tmpfs -o size=20m none {EXP}/train
        ./run.sh "$@" && exit 1
        mount -o remount,size=300m {EXP}/train && ./run.sh "$@"
    """
    options = *TINY, "--override", SHORT, "--stop_stage", "5"
    printed = run("unshare", "--mount", "bash", "-c", script, "-", *options, cwd=recipe)
    assert "checkpoint.pth: No space left on device. Free some space" in printed
    assert "extracting" not in printed
