import os
import shlex

import numpy as np
import pytest
from support import run

from espnet_shadower.data.audio import write_audio
from espnet_shadower.data.errors import InputError
from espnet_shadower.data.kaldi import Utterance, read_dir, read_roles, write_dir

RAMP = np.linspace(-0.9, 0.9, 32000, dtype=np.float32)


def directory(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text)
    return folder


def test_written_files_are_in_kaldis_order(tmp_path):
    speakers = {"13_1": "13", "1_4": "1_", "é_1": "é", "1_2": "1_", "Z_1": "Z", "a_1": "a"}
    write_dir(tmp_path, [Utterance(id, "/a b.wav", "x\ny", s) for id, s in speakers.items()])
    for name in ("wav.scp", "text", "utt2spk", "spk2utt"):
        run(
            "sort",
            "--check",
            "--unique",
            "-k1,1",
            tmp_path / name,
            env=os.environ | {"LC_ALL": "C"},
        )
    assert read_dir(tmp_path)["1_2"] == Utterance("1_2", "/a b.wav", "x y", "1_")


def test_segments_pipes_and_windows_files(tmp_path):
    write_audio(tmp_path / "my take.wav", RAMP)
    folder = directory(
        tmp_path / "l2r",
        wav_scp=f"r cat {shlex.quote(str(tmp_path / 'my take.wav'))} |\r\n",
        segments="b r 1.0 -1\r\na r 0.5 1.0\r\n\r\n",
        text="\ufeffa one\r\nb two\r\n",
        utt2spk="b s\na s\n",
    )
    utterances = read_dir(folder)
    assert [u.text for u in utterances.values()] == ["one", "two"]
    assert np.allclose(utterances["a"].read(), RAMP[8000:16000], atol=1e-4)
    assert np.allclose(utterances["b"].read(), RAMP[16000:], atol=1e-4)
    with pytest.raises(InputError, match="c: the segment 1 to 9 s lies outside"):
        Utterance("c", str(tmp_path / "my take.wav"), "", "", (1, 9)).read()


def test_every_inconsistency_is_listed(tmp_path):
    folder = directory(
        tmp_path / "s1", wav_scp="a x\nb y\n", text="a one\nc three\n", utt2spk="b s\n"
    )
    with pytest.raises(InputError) as error:
        read_dir(folder)
    for problem in ("text: nothing for b", "utt2spk: nothing for a", "wav.scp: nothing for c"):
        assert problem in str(error.value)


def test_roles_must_exist_and_share_ids(tmp_path):
    for role, ids in {"l2r": "ab", "s1": "a"}.items():
        write_dir(tmp_path / role, [Utterance(id, "x", "x", id) for id in ids])
    with pytest.raises(InputError, match="s1: no utterance b"):
        read_roles(tmp_path, ["l2r", "s1"])
    with pytest.raises(InputError, match="s2: no such role; the roles here are l2r, s1"):
        read_roles(tmp_path, ["l2r", "s2"])
