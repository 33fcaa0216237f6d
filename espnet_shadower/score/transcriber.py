"""Speech to text, with any CTC recogniser or Whisper model that transformers loads."""

from functools import cache

import numpy as np

from espnet_shadower.data.audio import is_silent
from espnet_shadower.frontend.pretrained import LOADING, load_pretrained
from espnet_shadower.frontend.recogniser import load_recogniser
from espnet_shadower.frontend.whisper import load_whisper


def transcribe(wave: np.ndarray, model: str, device: str = "cpu") -> str:
    if is_silent(wave):
        return ""
    if _is_whisper(model):
        return load_whisper(model, device).transcribe(wave)
    return load_recogniser(model, device)(wave).text


@cache
def _is_whisper(name: str) -> bool:
    with LOADING:
        from transformers import AutoConfig

        return load_pretrained(AutoConfig, name).model_type == "whisper"
