import numpy as np
import pytest
import soundfile
import soxr
from scipy.signal import correlate
from support import SENTENCE, encode, say

from espnet_shadower.data.audio import read_audio, require_sound, trim, write_audio
from espnet_shadower.data.errors import InputError
from espnet_shadower.frontend.recogniser import load_recogniser


@pytest.mark.parametrize(
    "name, codec, rate, stereo",
    [
        ("a.m4a", "aac", 44100, True),
        ("a.mp3", "libmp3lame", 22050, False),
        ("a.webm", "libopus", 48000, True),
        ("a.opus", "libopus", 48000, False),
        ("a.flac", "flac", 32000, False),
        ("a.WAV", "pcm_s24le", 48000, True),
        ("a.wav", "pcm_s16le", 8000, False),
    ],
)
def test_any_format_gives_the_clean_files_sound(tmp_path, name, codec, rate, stereo):
    clean = say(SENTENCE)
    wave = read_audio(encode(tmp_path / name, clean, codec, rate, stereo))
    assert abs(len(wave) - len(clean)) < 800
    assert correlate(wave, clean).max() / (clean @ clean) == pytest.approx(1, abs=0.1)
    assert load_recogniser()(wave).text == load_recogniser()(clean).text


def test_a_channel_can_be_chosen(tmp_path):
    left, right = np.random.default_rng(0).uniform(-0.5, 0.5, (2, 4000))
    soundfile.write(tmp_path / "a.wav", np.column_stack([left, right]), 16000)
    assert np.allclose(read_audio(tmp_path / "a.wav", 2), right, atol=1e-4)
    assert np.allclose(read_audio(tmp_path / "a.wav"), (left + right) / 2, atol=1e-4)
    with pytest.raises(InputError, match="no channel 3; it has 2"):
        read_audio(tmp_path / "a.wav", 3)


def test_a_peak_above_one_is_scaled_not_clipped(tmp_path):
    wave = soxr.resample(np.sign(np.sin(np.arange(44100) / 20)), 44100, 16000)
    assert wave.max() > 1.05
    write_audio(tmp_path / "a.wav", wave)
    assert np.allclose(read_audio(tmp_path / "a.wav"), wave / np.abs(wave).max(), atol=1e-3)


@pytest.mark.parametrize(
    "name, codec",
    [
        ("a.wav", "pcm_s16le"),
        ("a.flac", "flac"),
        ("a.mp3", "libmp3lame"),
        ("a.m4a", "aac"),
        ("a.webm", "libopus"),
    ],
)
def test_a_truncated_file_is_refused(tmp_path, name, codec):
    path = encode(tmp_path / name, say(SENTENCE), codec, 16000)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=f"{name}: .*(truncated|damaged)"):
        read_audio(path)


def test_a_streamed_wav_without_a_size_is_read(tmp_path):
    write_audio(tmp_path / "a.wav", say(SENTENCE))
    data = (tmp_path / "a.wav").read_bytes()
    (tmp_path / "a.wav").write_bytes(data[:4] + b"\xff" * 4 + data[8:40] + b"\xff" * 4 + data[44:])
    assert len(read_audio(tmp_path / "a.wav")) == len(say(SENTENCE))


def test_unusable_files_are_named_with_the_cause(tmp_path):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "text.wav").write_text("not a recording")
    write_audio(tmp_path / "long.wav", np.full(48000, 0.2))
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile long.wav\n")
    causes = {
        "none": "No such",
        "empty": "empty",
        "text": "not audio",
        "list": "not audio",
        "long": "limit of 2 s",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=f"{name}.wav: .*{cause}"):
            read_audio(tmp_path / f"{name}.wav", limit=2)
    with pytest.raises(InputError, match="offset: the recording is silent"):
        require_sound(read_audio(tmp_path / "long.wav"), "offset")


def test_trimming_keeps_the_speech_and_says_where_it_starts():
    speech, _ = trim(say(SENTENCE))
    trimmed, start = trim(np.pad(say(SENTENCE), 32000) + 0.01)
    assert 2.0 < start < 2.3
    assert abs(len(trimmed) - len(speech)) < 3200
