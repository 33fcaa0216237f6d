import csv

from praatio.textgrid import openTextgrid
from support import LINDA, SENTENCE, encode, lines, say

from espnet_shadower.data.audio import read_audio, write_audio


def test_a_class_with_one_bad_recording(command, tmp_path):
    encode(tmp_path / "健太.m4a", say(SENTENCE.replace("walking", "shoopa"), LINDA), "aac", 44100)
    for folder in ("a", "b"):
        write_audio(tmp_path / folder / "take.wav", say("The script tag is here."))
    (tmp_path / "empty.wav").touch()
    (tmp_path / "class.csv").write_text(
        f"Learner;Audio;Script\n=1+1;健太.m4a;{SENTENCE}\n"
        '<i>Yui;a/take.wav;The <script> "tag" is here.\n'
        f"Ken;empty.wav;{SENTENCE}\nKen;b/take.wav;\n"
    )
    out = tmp_path / "out"
    assert "empty.wav: the file is empty" in command(
        "feedback", "--table", tmp_path / "class.csv", "--out", out, status=1
    )
    records = lines(out / "words.jsonl")
    assert [r["status"] for r in records] == ["ok", "ok", "error", "ok"]
    assert len({r["id"] for r in records}) == 4
    assert len(read_audio(out / records[0]["shadowing"])) > 16000
    assert records[3]["heard"].startswith("the") and records[3]["words"] == []

    page = (out / "index.html").read_text()
    assert "&lt;script&gt;</button>" in page and "<i>" not in page and "http" not in page
    grid = openTextgrid(str(out / "textgrid" / f"{records[1]['id']}.TextGrid"), False)
    assert [entry.label for entry in grid.getTier("words").entries][1:3] == ["<script>", '"tag"']
    learners, lost = (
        list(csv.DictReader((out / name).read_text("utf-8-sig").splitlines()))
        for name in ("learners.csv", "lost_words.csv")
    )
    assert [(row["learner"], row["not usable"]) for row in learners] == [
        ("'=1+1", "0"),
        ("<i>Yui", "0"),
        ("Ken", "1"),
    ]
    assert learners[0]["words to practise"].startswith("walking")
    assert "walking" in [row["word"] for row in lost]


def test_the_threshold_and_recordings_inside_the_output_folder(command, tmp_path):
    write_audio(tmp_path / "wav" / "a.wav", say(SENTENCE))
    arguments = "feedback", tmp_path / "wav" / "a.wav", "--script", SENTENCE
    assert "would be overwritten" in command(*arguments, "--out", tmp_path, status=1)
    command(*arguments, "--out", tmp_path / "out", "--threshold", "0")
    assert {word["label"] for word in lines(tmp_path / "out/words.jsonl")[0]["words"]} == {
        "unclear"
    }
