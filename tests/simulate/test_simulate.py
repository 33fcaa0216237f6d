import json

import numpy as np
import pytest
from support import JOHN, LINDA, SENTENCE, lines, say, timed

from espnet_shadower.data.audio import write_audio
from espnet_shadower.data.kaldi import read_roles
from espnet_shadower.data.lexicon import pronounce
from espnet_shadower.data.text import spoken_words
from espnet_shadower.simulate.shadower import ReadWord, shadow
from espnet_shadower.simulate.similar import similar_word
from espnet_shadower.simulate.speechocean import split
from espnet_shadower.simulate.triplets import Reading, generated_readings


def test_sets_share_no_sentence_and_no_learner():
    readings = generated_readings({"train": 300, "dev": 50, "eval": 50}, [JOHN], None)
    assert len({tuple(spoken_words(r.script)) for r in readings}) == 400
    assert len({(r.speaker, r.set) for r in readings}) == len({r.speaker for r in readings})


def test_real_learners_are_split_by_speaker_and_held_out_sentences_leave_train():
    readings = [
        Reading(
            f"{s}-{t}", "test" if s < 2 else "train", str(s), "same" if t == 0 else f"{s} and {t}"
        )
        for s in range(12)
        for t in range(3)
    ]
    chosen = split(readings, {})
    assert {r.set for r in chosen if r.script == "same"} == {"eval"}
    assert len({(r.speaker, r.set) for r in chosen}) == 12
    assert {r.set for r in chosen} == {"train", "dev", "eval"}


def test_the_shadower_keeps_the_pace_and_the_pause():
    wave, times = timed(SENTENCE, LINDA, pace=1.1)
    times = np.array(times) + (np.arange(len(times)) >= 4)[:, None] * 1.5
    reading = [
        ReadWord(w, tuple(t), False) for w, t in zip(spoken_words(SENTENCE), times, strict=True)
    ]
    seconds = len(wave) / 16000 + 1.5
    takes = [shadow(reading, seconds, np.random.default_rng(seed), seed == 0) for seed in (0, 1)]
    for take, spans in takes:
        assert len(take) / 16000 == pytest.approx(seconds, rel=0.1)
        assert spans[4][0] == pytest.approx(times[4, 0], abs=0.2)
    assert abs(np.corrcoef(*(take[:60000] for take, _ in takes))[0, 1]) < 0.3


def test_a_misheard_word_sounds_similar():
    for seed in range(4):
        heard = pronounce(similar_word("walking", np.random.default_rng(seed)))
        assert heard != pronounce("walking") and heard[-2:] == ["IH", "NG"]


def test_speechocean_with_two_shadowers_gives_the_same_takes_in_shards(command, tmp_path):
    corpus, scores = tmp_path / "corpus", {}
    for part, speakers in {"train": ["1", "2"], "test": ["3"]}.items():
        texts = {f"{s}0": f"WE SAW {s} HORSES" for s in speakers}
        (corpus / part).mkdir(parents=True)
        for name, value in {
            "text": texts.get,
            "wav.scp": "{}.WAV".format,
            "utt2spk": lambda id: id[0],
        }.items():
            (corpus / part / name).write_text("".join(f"{id}\t{value(id)}\n" for id in texts))
        for id, text in texts.items():
            write_audio(corpus / f"{id}.WAV", say(text, LINDA))
            scores[id] = {"words": [{"accuracy": score} for score in (10, 8, 10, 3)]}
    (corpus / "scores.json").write_text(json.dumps(scores))
    options = "simulate", "--speechocean762", corpus, "--voices", JOHN, "--shadowers", JOHN, LINDA
    command(*options, "--out", tmp_path / "a")
    command(*options, "--out", tmp_path / "b", "--shard", "1/32")
    rows = read_roles(tmp_path / "a" / "eval", ["l2r", "s1", "ss"])
    assert [row["s1"].shadower for row in rows.values()] == [JOHN, LINDA]
    assert [w["breakdown"] for w in lines(tmp_path / "a/eval/planted.jsonl")[0]["words"]] == [
        False
    ] * 3 + [True]
    assert "not its official test set" in (tmp_path / "a/eval/note.txt").read_text()
    sharded = sorted((tmp_path / "b").rglob("*.wav"))
    assert len(sharded) == 4
    assert all(
        p.read_bytes() == (tmp_path / "a" / p.relative_to(tmp_path / "b")).read_bytes()
        for p in sharded
    )
