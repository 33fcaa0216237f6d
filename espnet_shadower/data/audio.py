"""Audio files of any common format, as mono float32 at 16 kHz."""

import io
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
import soundfile
import soxr

from espnet_shadower.data.errors import InputError
from espnet_shadower.data.files import atomic

RATE = 16000
MAX_SECONDS = 3600  # of any file; a Kaldi directory may cut many segments from one
MAX_TAKE_SECONDS = 1200  # of a recording that is aligned as a whole
LEVEL_HOP = 160
# Naming the containers keeps out playlists, which would make FFmpeg open other files or URLs.
_CONTAINERS = "wav,w64,flac,ogg,mp3,mov,matroska,aac,aiff,caf,au,nistsphere,asf,amr"
_SILENT_PEAK = 1e-4


def read_audio(path: Path, channel: int | None = None, limit: float = MAX_SECONDS) -> np.ndarray:
    """Read one channel (counted from 1), or the mean of all. `limit` is in seconds."""
    try:
        with open(path, "rb") as file:
            return decode_audio(file, str(path), channel, limit)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def decode_audio(
    file: BinaryIO, name: str, channel: int | None = None, limit: float = MAX_SECONDS
) -> np.ndarray:
    head = file.read(8)
    if not head:
        raise InputError(f"{name}: the file is empty")
    size = file.seek(0, io.SEEK_END)
    # A recorder that streams its WAV leaves a huge placeholder for the size.
    if head[:4] == b"RIFF" and size + 64 < int.from_bytes(head[4:], "little") < 0x7FFF0000:
        raise InputError(f"{name}: the file is truncated")
    file.seek(0)
    try:
        with av.open(file, "r", options={"format_whitelist": _CONTAINERS}) as container:
            if not container.streams.audio:
                raise InputError(f"{name}: the file holds no audio")
            return _decode_stream(container, name, channel, limit)
    except av.FFmpegError as error:
        raise InputError(f"{name}: damaged or not audio ({error.strerror})") from error


def _decode_stream(
    container: av.container.InputContainer, name: str, channel: int | None, limit: float
) -> np.ndarray:
    stream = container.streams.audio[0]
    stated = (
        float(stream.duration * stream.time_base) if stream.duration and stream.time_base else 0
    )
    if not stated and len(container.streams) == 1:  # WebM states it for the file as a whole
        stated = (container.duration or 0) / av.time_base
    too_long = InputError(f"{name}: longer than the limit of {limit:g} s")
    if stated > limit:
        raise too_long
    # FFmpeg's own downmix changes the gain, so it only converts the sample format.
    to_float = av.AudioResampler(format="fltp")
    resampler, pieces, seconds = None, [], 0.0
    for frame in container.decode(stream):
        resampler = resampler or soxr.ResampleStream(frame.sample_rate, RATE, 1)
        seconds += frame.samples / frame.sample_rate
        if seconds > limit:
            raise too_long
        for converted in to_float.resample(frame):
            pieces.append(resampler.resample_chunk(_mono(converted.to_ndarray(), channel, name)))
    if resampler is None:
        raise InputError(f"{name}: the file holds no samples")
    # Raw AAC has no header, so its stated length is only a guess from the bit rate.
    if seconds < 0.9 * stated - 0.1 and container.format.name != "aac":
        raise InputError(f"{name}: the file is truncated: {seconds:.1f} s of {stated:.1f} s")
    wave = np.concatenate([*pieces, resampler.resample_chunk(np.zeros(0, np.float32), last=True)])
    if not np.isfinite(wave).all():
        raise InputError(f"{name}: some samples are not finite numbers")
    return wave


def from_samples(samples: np.ndarray, rate: int, channel: int | None, limit: float) -> np.ndarray:
    """As `read_audio`, for floats or integers with the channels, if any, on either axis."""
    samples = np.asarray(samples)
    if samples.ndim not in (1, 2) or not samples.size or not np.isfinite(samples).all():
        raise InputError(
            f"the samples must be finite, with one or two axes; found shape {samples.shape}"
        )
    if max(samples.shape) > limit * rate:
        raise InputError(f"the samples: longer than the limit of {limit:g} s")
    scale = np.iinfo(samples.dtype).max if np.issubdtype(samples.dtype, np.integer) else 1
    planes = np.atleast_2d(samples).astype(np.float32) / scale
    wave = _mono(planes.T if len(planes) > planes.shape[1] else planes, channel, "the samples")
    return wave if rate == RATE else soxr.resample(wave, rate, RATE)


def _mono(planes: np.ndarray, channel: int | None, name: str) -> np.ndarray:
    if channel is not None and not 1 <= channel <= len(planes):
        raise InputError(f"{name}: no channel {channel}; it has {len(planes)}")
    return planes.mean(axis=0) if channel is None else planes[channel - 1]


def is_silent(wave: np.ndarray) -> bool:
    return len(wave) == 0 or float(np.ptp(wave)) < 2 * _SILENT_PEAK


def require_sound(wave: np.ndarray, name: str) -> np.ndarray:
    if is_silent(wave):
        raise InputError(f"{name}: the recording is silent")
    return wave


def encode_audio(wave: np.ndarray, format: str) -> bytes:
    """16-bit audio. A peak above 1 is scaled down, not clipped."""
    encoded = io.BytesIO()
    soundfile.write(encoded, wave / np.abs(wave).max(initial=1.0), RATE, "PCM_16", format=format)
    return encoded.getvalue()


def write_audio(path: Path, wave: np.ndarray) -> None:
    # Through memory, because libsndfile reports a full disk as an unexplained "system error".
    with atomic(path) as scratch:
        scratch.write_bytes(encode_audio(wave, path.suffix[1:]))


def levels(wave: np.ndarray) -> np.ndarray:
    """The level in dB of each 10 ms, without any DC offset."""
    frames = np.pad(wave, (0, -len(wave) % LEVEL_HOP), mode="edge").reshape(-1, LEVEL_HOP)
    return 10 * np.log10(frames.var(axis=1) + 1e-10)


def voiced(wave: np.ndarray) -> np.ndarray:
    """Whether each 10 ms stands out from the recording's own noise floor."""
    level = levels(wave)
    floor, loud = np.percentile(level, [5, 98])
    return level > np.clip(floor + 8, loud - 38, loud - 15)


def trim(wave: np.ndarray, margin: float = 0.15) -> tuple[np.ndarray, float]:
    """Cut the quiet ends off. Returns what is left and where it starts, in seconds."""
    # Three frames in a row, so that a click does not count as speech.
    sustained = np.flatnonzero(np.convolve(voiced(wave), np.ones(3), "same") == 3)
    if len(sustained) == 0:
        return wave, 0.0
    start = max(0, int(sustained[0]) * LEVEL_HOP - round(margin * RATE))
    return wave[start : int(sustained[-1] + 1) * LEVEL_HOP + round(margin * RATE)], start / RATE
