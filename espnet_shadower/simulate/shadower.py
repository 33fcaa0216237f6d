"""The simulated shadower: a Piper voice that keeps the learner's pace and stumbles where told."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from espnet_shadower.data.audio import RATE
from espnet_shadower.data.config import SHADOWER_VOICE
from espnet_shadower.simulate.similar import similar_word
from espnet_shadower.simulate.voice import Word, load_voice

_MISHEARS, _HESITATES = 0.75, 0.15  # at a breakdown; otherwise the word is dropped
_PAUSE = 0.18  # a gap in the reading, in seconds, that the shadower repeats as a pause
_HISS = 7e-5  # over 60 dB below the speech, so that DURR trims it


@dataclass
class ReadWord:
    word: str
    span: tuple[float, float] | None  # in the reading; None if the learner left it out
    breakdown: bool
    sounds_like: str | None = None


def shadow(
    reading: Sequence[ReadWord],
    seconds: float,
    random: np.random.Generator,
    with_script: bool,
    voice_name: str = SHADOWER_VOICE,
    device: str = "cpu",
) -> tuple[np.ndarray, list[tuple[float, float] | None]]:
    """One whole take of a reading that lasts `seconds`: SS `with_script`, otherwise S1.

    Also returns where each word of the reading is in the take, None for a dropped one.
    """
    voice = load_voice(voice_name, device)
    lag = random.uniform(0, 0.08) if with_script else random.uniform(0.02, 0.15)
    plan: dict[int, Word] = {}
    previous_end, stumbled = 0.0, False
    for index, read in enumerate(reading):
        word = Word(voice.phonemes(read.word), pause=stumbled)
        stumbled = False
        if read.span:
            start, end = read.span
            following = reading[index + 1].span if index + 1 < len(reading) else None
            if following and following[0] - end < _PAUSE:
                end = following[0]
            word.pause |= start - previous_end >= _PAUSE
            word.start, word.seconds = start + lag, (end - start) * random.uniform(0.9, 1.08)
            previous_end = end
        if read.breakdown and not with_script:
            chance = random.random()
            if chance < _MISHEARS:
                word.phonemes = voice.phonemes(read.sounds_like or similar_word(read.word, random))
            elif chance < _MISHEARS + _HESITATES or not plan:
                word.phonemes, stumbled = ["ˈʌm", "ˈɜː", "ˈɑː"][random.integers(3)], True
            else:
                stumbled = True
                continue
        plan[index] = word
    wave, times = voice.say(list(plan.values()), random)
    missing = round(seconds * random.uniform(0.98, 1.04) * RATE) - len(wave)
    wave = np.pad(wave, (0, max(missing, RATE // 20)))
    spans = dict(zip(plan, times, strict=True))
    wave += _HISS * random.standard_normal(len(wave), np.float32)
    return wave, [spans.get(index) for index in range(len(reading))]
