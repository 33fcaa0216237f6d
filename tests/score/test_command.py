import json

import pytest
from support import LINDA, say, write_set

from espnet_shadower.data.audio import write_audio

SCRIPT = "The doctor has 2 well-known books."
MISHEARD = "The doctor has two well known boats."


@pytest.fixture
def data(tmp_path):
    waves = {"l2r": say(SCRIPT, LINDA), "s1": say(MISHEARD)}
    write_audio(tmp_path / "out" / "a.WAV", waves["s1"])
    return write_set(tmp_path / "eval", {"a": (SCRIPT + ' <"', waves)})


@pytest.mark.parametrize("recogniser", ["facebook/wav2vec2-base-960h", "openai/whisper-base"])
def test_an_output_that_repeats_s1_scores_perfectly_against_it(command, tmp_path, data, recogniser):
    out = tmp_path / "exp" / "a_b" / "eval"
    command("score", tmp_path / "out", "--data", data, "--out", out, "--recogniser", recogniser)
    results = json.loads((out / "results.json").read_text())
    assert results["recogniser"] == recogniser
    assert [results[name] for name in ("s1_wer", "s1_cer", "mcd", "f0_rmse", "durr")] == [0] * 5
    assert results["wer"] == pytest.approx(100 / 7, abs=0.01)
    assert results["departure_f1"] == results["utterances"] == 1
    assert results["source_mcd"] > 5 and results["source_s1_wer"] > 0
    assert "books. &lt;&#34;" in (out / "index.html").read_text()
    assert "| 14.3 [14.3, 14.3] |" in command("tables", tmp_path / "exp")
    assert f"| {results['source_mcd']:.2f} [" in (tmp_path / "exp" / "RESULTS.md").read_text()
    assert "a\\_b & " in (tmp_path / "exp" / "RESULTS.tex").read_text()


def test_a_changed_output_is_scored_anew_and_silence_is_scored(command, tmp_path, data):
    arguments = "score", tmp_path / "out", "--data", data, "--out", tmp_path / "scores"
    command(*arguments)
    write_audio(tmp_path / "out" / "a.WAV", 0 * say(SCRIPT))
    command(*arguments)
    results = json.loads((tmp_path / "scores" / "results.json").read_text())
    assert (results["wer"], results["mcd"], results["without_f0"]) == (100, None, 100)


def test_a_missing_or_empty_output_and_an_unknown_role_are_named(command, tmp_path, data):
    arguments = "score", tmp_path / "out", "--data", data, "--out", tmp_path / "scores"
    assert "ss: no such role" in command(*arguments, "--ref", "ss", status=1)
    (tmp_path / "out" / "a.WAV").write_bytes(b"")
    assert "a.WAV: the file is empty" in command(*arguments, status=1)
    (tmp_path / "out" / "a.WAV").unlink()
    assert "a.wav: no such file" in command(*arguments, status=1)
