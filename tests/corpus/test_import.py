import numpy as np
import soundfile
from support import JOHN, LINDA, SENTENCE, encode, say, timed

from espnet_shadower.corpus.manifest import split_learners
from espnet_shadower.data.audio import write_audio
from espnet_shadower.data.kaldi import read_map, read_roles

PASSAGE = [
    "Dr. Lee paid $13.60 for the book.",
    "Was it worth the money?",
    "Nobody in the village knew.",
    SENTENCE,
]


def joined(sentences, voice, seed, lag=0.0):
    """A long recording, and when each sentence's speech starts and ends in it."""
    random, wave, spans = np.random.default_rng(seed), np.zeros(round(16000 * lag), np.float32), []
    for sentence in sentences:
        take, times = timed(sentence, voice, seed)
        spans.append(len(wave) / 16000 + np.array([times[0][0], times[-1][1]]))
        wave = np.concatenate([wave, take, np.zeros(random.integers(16000), np.float32)])
    return wave + 1e-3 * random.standard_normal(len(wave), np.float32), spans


def table(folder, *rows, header="learner,script,l2r,s1,ss"):
    (folder / "table.csv").write_text("\n".join([header, *rows]))
    return folder / "table.csv"


def test_long_recordings_are_cut_in_their_pauses(command, tmp_path):
    stumbling = ["Doctor Lee played thirty dollars for the book.", "Was it um the", *PASSAGE[2:]]
    takes = {
        "l2r": joined([*PASSAGE[:2], PASSAGE[3]], LINDA, 0),
        "s1": joined(stumbling, JOHN, 1, lag=1.3),
        "ss": joined(PASSAGE, JOHN, 2),
    }
    for role, (wave, _) in takes.items():
        encode(tmp_path / f"{role}.m4a", wave, "aac", 44100, stereo=True)
    printed = command(
        "import",
        table(tmp_path, f"ken,{' '.join(PASSAGE)},l2r.m4a,s1.m4a,ss.m4a"),
        "--out",
        tmp_path / "data",
    )
    assert "train: 1 learners, 3 triplets" in printed
    assert f"row 2, sentence 3 ({PASSAGE[2]}): most of its words are missing from l2r" in printed
    rows = list(read_roles(tmp_path / "data" / "train", list(takes)).values())
    assert [row["s1"].text for row in rows] == [*PASSAGE[:2], PASSAGE[3]]
    for role, (_, spans) in takes.items():
        for row, (start, end) in zip(rows, [*spans[:2], spans[-1]], strict=True):
            assert start - 0.6 < row[role].span[0] < start + 0.05
            assert end - 0.1 < row[role].span[1] < end + 0.6


def test_names_channels_sets_and_shadowers(command, tmp_path):
    folder = tmp_path / "My Class"
    folder.mkdir()
    takes = say("Good morning.", LINDA), say("Good morning.", pace=1.2)
    learner, shadower = (np.pad(take, (0, 32000 - len(take))) for take in takes)
    names = ["take.wav", "take 2.wav", "take_2.wav", "健太.wav", "$(touch hacked) |"]
    for name in names:
        soundfile.write(folder / name, np.column_stack([learner, shadower]), 16000, format="WAV")
    learners = ["1", "1_2", "13", "1-b", "Mary Jane"]
    rows = [
        f"{who},Good morning.,{n},{n},{n},Eval,{'ab'[i % 2]}"
        for i, (who, n) in enumerate(zip(learners, names, strict=True))
    ]
    arguments = (
        "import",
        table(folder, *rows, header="learner,script,l2r,s1,ss,set,shadower"),
        "--out",
        folder / "data",
    )
    command(*arguments)
    command(*arguments, "--l2r_channel", "1", "--s1_channel", "2", "--ss_channel", "2")
    triplets = read_roles(folder / "data" / "eval", ["l2r", "s1"])
    assert len(triplets) == 5 and any("健太" in id for id in triplets)
    for roles in triplets.values():
        assert np.allclose(roles["l2r"].read(), learner, atol=1e-3)
        assert np.allclose(roles["s1"].read(), shadower, atol=1e-3)
    speakers = list(read_map(folder / "data/eval/l2r/utt2spk").values())
    assert speakers == sorted(speakers)
    assert set(read_map(folder / "data/eval/s1/utt2shadower").values()) == {"a", "b"}


def test_every_problem_is_listed_and_nothing_is_written(command, tmp_path):
    write_audio(tmp_path / "good.wav", say(SENTENCE))
    write_audio(tmp_path / "silent.wav", np.zeros(16000))
    (tmp_path / "cut.wav").write_bytes((tmp_path / "good.wav").read_bytes()[:30000])
    (tmp_path / "empty.wav").touch()
    path = table(
        tmp_path,
        "a,Hi.,good.wav,none.wav,silent.wav",
        "b,,cut.wav,empty.wav,",
        "a,Hi.,good.wav,good.wav,good.wav",
    )
    before = sorted(tmp_path.iterdir())
    printed = command("import", path, "--out", tmp_path / "data", status=1)
    for row, cause in [
        (2, "No such file"), (2, "silent"), (3, "script is empty"), (3, "ss is empty"),
        (3, "truncated"), (3, "file is empty"), (4, "also that of row 2"),
    ]:  # fmt: skip
        assert any(f"row {row}" in line and cause in line for line in printed.splitlines())
    path = table(tmp_path, "a,Nobody bought six purple jackets.,good.wav,good.wav,good.wav")
    assert "row 2: the script does not belong" in command(
        "import", path, "--out", tmp_path / "data", status=1
    )
    assert sorted(tmp_path.iterdir()) == before
    (tmp_path / "data" / "train").mkdir(parents=True)
    assert "not from an earlier import" in command(
        "import", path, "--out", tmp_path / "data", status=1
    )


def test_learners_are_split_repeatably():
    learners = [f"learner{index}" for index in range(40)]
    sets = split_learners(learners)
    assert sets == split_learners(learners[::-1])
    assert [list(sets.values()).count(name) for name in ("train", "dev", "eval")] == [34, 2, 4]
    assert sorted(split_learners(learners[:3]).values()) == ["dev", "eval", "train"]
