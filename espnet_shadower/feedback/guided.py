"""The script-guided voice: it says the words that got through, and stumbles on the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from espnet_shadower.data.audio import RATE
from espnet_shadower.frontend import script
from espnet_shadower.system import Network
from espnet_shadower.vocoder.abs_vocoder import AbsVocoder

_STRETCH = (1.0, 1.2)  # how far a word follows the learner's pace
_LABOURED = 1.35
_PAUSE, _HESITATION, _LONGEST_PAUSE = 0.18, 0.35, 0.8
_BOUNDARY_FRAMES = 2.0
_PASSAGE = 14  # words; the voice was trained on sentences


@dataclass
class Said:
    word: str
    start: float  # of the learner's word
    end: float
    hesitant: bool = False  # said slowly, after a pause


def speak(
    network: Network, vocoder: AbsVocoder, words: Sequence[Said]
) -> tuple[np.ndarray, list[tuple[float, float]]]:
    """The audio, and where each word is in it."""
    gaps = [word.start - before.end for before, word in zip(words, words[1:], strict=False)]
    if len(words) > _PASSAGE:
        split = 1 + max(range(len(words) // 4, 3 * len(words) // 4), key=gaps.__getitem__)
        (first, early), (second, late) = (
            speak(network, vocoder, w) for w in (words[:split], words[split:])
        )
        offset = len(first) / RATE
        return np.concatenate([first, second]), early + [(a + offset, b + offset) for a, b in late]

    spellings = [script.spell(word.word) for word in words]
    edges = np.cumsum([1, *map(len, spellings)])  # the first symbol is the start of the sentence
    frame = network.target["hop_length"] / RATE
    times: list[tuple[float, float]] = []

    def retime(frames: Tensor) -> Tensor:
        for index, word in enumerate(words):
            sounds, boundary = slice(edges[index], edges[index + 1] - 1), edges[index + 1] - 1
            natural = (float(frames[sounds].sum()) + _BOUNDARY_FRAMES) * frame
            pace = np.clip((word.end - word.start) / natural, *_STRETCH)
            frames[sounds] *= _LABOURED if word.hesitant else pace
            if index < len(gaps):
                gap = max(gaps[index], _HESITATION * words[index + 1].hesitant)
                pause = min(gap, _LONGEST_PAUSE) * (gap >= _PAUSE)
                frames[boundary] = frames[boundary].clamp(max=_BOUNDARY_FRAMES) + pause / frame
            start = float(frames[: sounds.start].sum()) * frame
            times.append((start, start + (float(frames[sounds].sum()) + _BOUNDARY_FRAMES) * frame))
        return frames

    conversion = network.model.inference(script.one_hot(spellings), retime=retime)
    return vocoder(conversion.features), times
