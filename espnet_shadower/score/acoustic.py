"""MCD, F0RMSE, F0CORR and DURR, in the convention of the paper's evaluation (s3prl-vc's)."""

import warnings
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import firwin, oaconvolve

from espnet_shadower.align.dtw import dtw
from espnet_shadower.data.audio import RATE, is_silent

with warnings.catch_warnings(action="ignore"):  # about its own use of pkg_resources
    import pyworld

type Analysis = dict[str, np.ndarray]

_FFT = 1024
_SPEECH_DB = -20  # frames further below the mean power are left out of MCD
_RADIUS = 1  # fastdtw's default, which the paper's figures depend on


def analyse(wave: np.ndarray, f0_min: float, f0_max: float) -> Analysis:
    """WORLD features every 5 ms. Empty for a silent recording, which has no spectrum."""
    if is_silent(wave) or len(wave) < _FFT:
        return {}
    high_pass = firwin(255, 70, fs=RATE, pass_zero=False)
    samples = oaconvolve(wave.astype(np.float64) * 32767, high_pass)[: len(wave)]
    f0, times = pyworld.harvest(samples, RATE, f0_min, f0_max, 5.0)
    envelope = pyworld.cheaptrick(samples, f0, times, RATE, fft_size=_FFT)
    power = 2 * envelope.sum(1) - envelope[:, 0] - envelope[:, -1]
    cepstrum = np.fft.irfft(np.log(envelope))
    cepstrum[:, 0] /= 2
    return {
        "f0": f0,
        "speech": power > power.mean() * 10 ** (_SPEECH_DB / 10),
        "mcep": (cepstrum @ _warping(39, 0.466)).astype(np.float32),
        "standard": (cepstrum @ _warping(24, 0.41))[:, 1:].astype(np.float32),
        "seconds": np.array(_trimmed_seconds(wave)),
    }


def compare(output: Analysis, reference: Analysis) -> dict[str, float]:
    """The metrics that are defined for this pair. F0 needs voiced frames in both."""
    if not output or not reference:
        return {}
    metrics = {"durr": float(abs(output["seconds"] - reference["seconds"]))}
    for name, key in ("mcd", "mcep"), ("mcd_standard", "standard"):
        x, y = (take[key][take["speech"]] for take in (output, reference))
        i, j = dtw(x, y, _RADIUS).T
        metrics[name] = float(
            10 * np.sqrt(2) / np.log(10) * np.linalg.norm(x[i] - y[j], axis=1).mean()
        )
    ours, theirs = output["f0"] > 0, reference["f0"] > 0
    if ours.any() and theirs.any():
        i, j = dtw(output["mcep"][ours], reference["mcep"][theirs], _RADIUS).T
        x, y = output["f0"][ours][i], reference["f0"][theirs][j]
        metrics["f0_rmse"] = float(np.sqrt(np.mean((x - y) ** 2)))
        if x.std() and y.std():
            metrics["f0_corr"] = float(np.corrcoef(x, y)[0, 1])
    return metrics


@cache
def _warping(order: int, alpha: float) -> np.ndarray:
    """The matrix from cepstrum to mel-cepstrum. Row n is the nth power of the all-pass filter."""
    all_pass = np.append(alpha, (1 - alpha**2) * (-alpha) ** np.arange(order))
    rows = [np.eye(1, order + 1)[0]]
    while len(rows) < _FFT:
        rows.append(np.convolve(rows[-1], all_pass)[: order + 1])
    matrix = np.array(rows)
    return np.where(abs(matrix) < 1e-30, 0, matrix)


def _trimmed_seconds(wave: np.ndarray) -> float:
    """The length within 60 dB of the peak, framed as librosa.effects.trim frames it."""
    power = sliding_window_view(np.pad(wave, 1024) ** 2, 2048)[::512].mean(1).clip(min=1e-10)
    loud = np.flatnonzero(power > power.max() * 1e-6)
    return (min(len(wave), 512 * (loud[-1] + 1)) - 512 * loud[0]) / RATE
