import numpy as np
from praatio.textgrid import openTextgrid
from support import LINDA, SENTENCE, lines, say, timed, write_set

SCRIPT = 'Dr. Blorping read "<b>2" books while walking home.'
MISHEARD = SCRIPT.replace("walking", "shouting")


def test_a_breakdown_is_found_at_every_level_and_a_retake_is_none(command, tmp_path):
    takes = {"l2r": say(SCRIPT, LINDA), "ss": say(SCRIPT)}
    retake = np.pad(0.1 * say(SCRIPT, seed=1, pace=1.25), (20000, 0))
    rows = {
        "broken": (SCRIPT, takes | {"s1": say(MISHEARD, seed=1)}),
        "retake": (SCRIPT, takes | {"s1": retake}),
    }
    command("annotate", write_set(tmp_path / "eval", rows), "--out", tmp_path / "out")
    broken, clean = lines(tmp_path / "out" / "words.jsonl")
    assert [word["word"] for word in broken["words"]] == SCRIPT.split()
    assert [word["word"] for word in broken["words"] if word["label"] != "clear"] == ["walking"]
    assert {word["label"] for word in clean["words"]} == {"clear"}
    assert "shouting" in broken["heard"] and "shadowing" not in broken
    assert abs(broken["words"][-2]["start"] - timed(SCRIPT, LINDA)[1][-2][0]) < 0.1

    grid = openTextgrid(str(tmp_path / "out/textgrid/broken.TextGrid"), includeEmptyIntervals=False)
    tiers = {tier.name: [entry.label for entry in tier.entries] for tier in grid.tiers}
    assert tiers["words"] == SCRIPT.split()
    assert tiers["syllables"][2:4] == ["B L AO R", "P IH NG"]
    assert tiers["phonemes"][-8:] == "W AO K IH NG HH OW M".split()
    assert (
        np.argmax([float(score) for score in tiers["syllable breakdown"]])
        == len(tiers["syllables"]) - 3
    )
    assert (
        np.std([entry.end - entry.start for entry in grid.getTier("phonemes").entries[-3:]]) > 0.01
    )
    assert (tmp_path / "out/plot/broken.png").read_bytes().startswith(b"\x89PNG")


def test_a_bad_triplet_is_an_error_and_the_others_go_on(command, tmp_path):
    takes = dict.fromkeys(("l2r", "s1", "ss"), say(SENTENCE))
    rows = {
        "a": (SENTENCE, takes | {"l2r": say("The children were walking this morning.")}),
        "b": ("Nobody bought six purple jackets for my uncle.", takes),
        "c": (SENTENCE, takes | {"s1": np.zeros(16000)}),
    }
    command("annotate", write_set(tmp_path / "eval", rows), "--out", tmp_path / "out", status=1)
    skipping, wrong, silent = lines(tmp_path / "out" / "words.jsonl")
    omitted = [(w["word"], w["start"]) for w in skipping["words"] if w["label"] == "omitted"]
    assert omitted == [("along", None), ("the", None), ("river", None)]
    assert wrong["status"] == "error" and "does not belong" in wrong["message"]
    assert "silent" in silent["message"]
