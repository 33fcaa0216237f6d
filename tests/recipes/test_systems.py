import json
from statistics import fmean

from support import LINDA, SHADOWER, SHORT, lines, run, run_recipe, say

from espnet_shadower.data.audio import write_audio


def results(recipe, tag):
    return json.loads((recipe / "exp" / tag / "eval/results.json").read_text())


def test_vtn_is_pretrained_decoded_and_compared(recipe):
    run_recipe(
        recipe,
        "--system",
        "vtn",
        "--pretrain",
        "true",
        "--decoder_override",
        SHORT,
        override="vc_conf.max_ratio=0.02",
    )
    assert (
        "pretrain/valid.loss.ave.pth" in (recipe / "exp/vtn_l2r_s1/train/config.yaml").read_text()
    )
    assert results(recipe, "vtn_l2r_s1")["capped"] > 0
    assert "| vtn_l2r_s1 | aas_vc_l2r_s1 |" in (recipe / "exp/RESULTS.md").read_text()


def test_the_cascade_shares_its_legs(recipe):
    run_recipe(recipe, "--via", "ss", "--stop_stage", "6")
    assert len(list(recipe.glob("exp/aas_vc_l2r_ss_s1/eval/wav/*.wav"))) == 3
    assert "training exp" not in run_recipe(recipe, "--tgt", "ss", "--stop_stage", "5")


def test_the_ppg_dtw_loss_trains_on_the_annotation(recipe):
    run_recipe(recipe, "--system", "aas_vc_dtw", "--stop_stage", "5")
    assert "breakdown_loss=0." in (recipe / "exp/aas_vc_dtw_l2r_s1/train/train.log").read_text()
    found = lines(recipe / "exp/annotation/train_words/words.jsonl")
    planted = lines(recipe / "data/train/planted.jsonl")
    scores = {True: [], False: []}
    for ours, truth in zip(found, planted, strict=True):
        for word, true in zip(ours["words"], truth["words"], strict=True):
            scores[true["breakdown"]].append(word["breakdown"])
    assert fmean(scores[True]) > fmean(scores[False]) + 0.2


def test_the_shadowing_recipe_imports_its_table_and_sees_a_changed_recording(tmp_path):
    run(SHADOWER, "new", tmp_path / "r", "--recipe", "shadowing")
    write_audio(tmp_path / "a.wav", say("Good morning."))
    rows = "".join(f"{name},Good morning.,a.wav,a.wav,a.wav\n" for name in "xyz")
    (tmp_path / "t.csv").write_text("learner,script,l2r,s1,ss\n" + rows)
    arguments = "./run.sh", "--table", tmp_path / "t.csv", "--stop_stage", "1"
    assert "dev: 1 learners, 1 triplets" in run(*arguments, cwd=tmp_path / "r")
    assert "learners" not in run(*arguments, cwd=tmp_path / "r")
    write_audio(tmp_path / "a.wav", 0 * say("Good morning."))
    assert "silent" in run(*arguments, cwd=tmp_path / "r", fails=True)


def test_the_arctic_recipe_has_speakers_as_roles(tmp_path):
    run(SHADOWER, "new", tmp_path / "r", "--recipe", "arctic")
    for speaker in ("bdl", "slt"):
        folder = tmp_path / f"cmu_us_{speaker}_arctic"
        for index in range(3):
            write_audio(folder / "wav" / f"arctic_a{index}.wav", say("Good morning.", LINDA))
        (folder / "etc").mkdir()
        (folder / "etc/txt.done.data").write_text(
            "".join(f'( arctic_a{i} "Good morning." )\n' for i in range(3))
        )
    run(
        "./run.sh",
        "--corpus",
        tmp_path,
        "--dev_size",
        1,
        "--eval_size",
        1,
        "--stop_stage",
        1,
        cwd=tmp_path / "r",
    )
    assert (tmp_path / "r/data/eval/slt/text").read_text() == "arctic_a2 Good morning.\n"
