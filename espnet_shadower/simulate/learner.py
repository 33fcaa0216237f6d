"""A generated learner: a voice, a pace, an accent, a room, and some words garbled outright."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.signal import fftconvolve, lfilter

from espnet_shadower.data.audio import RATE
from espnet_shadower.simulate.shadower import ReadWord
from espnet_shadower.simulate.similar import similar_word
from espnet_shadower.simulate.voice import Word, load_voice

# Substitutions that are common among learners. A listener gets used to these.
_ACCENT = [
    pair.split(">")
    for pair in """θ>s θ>f ð>d ð>z v>b v>w ɹ>l l>ɹ l>n ɪ>i iː>ɪ a>ɛ a>ɑ ɛ>a ʊ>u ʌ>ɑ ə>ɑ ə>ɛ ɜː>ɑː
    z>s ŋ>n n>ŋ f>h ʃ>s ʒ>ʃ dʒ>tʃ eɪ>ɛ əʊ>ɔː aʊ>ɑ ɒ>ɔ d>t b>p ɡ>k h>x""".split()
]
_VOWELS, _CONSONANTS = "aɑɛiɪɔuʌ", "pbtdkɡfsʃmnlw"


@dataclass
class Learner:
    voice: str
    pitch: float
    pace: float
    accent: list[list[str]]
    garbling: float  # the share of words that a listener would lose
    pausing: float
    noise: float  # decibels below the speech
    echo: float  # seconds

    @classmethod
    def draw(cls, voice: str, random: np.random.Generator) -> "Learner":
        habits = random.choice(len(_ACCENT), random.integers(2, 9), replace=False)
        return cls(
            voice,
            pitch=random.uniform(0.85, 1.35),
            pace=random.uniform(0.9, 1.35),
            accent=[_ACCENT[index] for index in habits],
            garbling=random.uniform(0.02, 0.16),
            pausing=random.uniform(0, 0.25),
            noise=random.uniform(14, 40),
            echo=random.uniform(0.02, 0.35),
        )

    def read(
        self, script: Sequence[str], random: np.random.Generator, device: str = "cpu"
    ) -> tuple[np.ndarray, list[ReadWord]]:
        """Read spoken words aloud. Returns the recording, and the truth about each word."""
        voice = load_voice(self.voice, device)
        plan: list[Word] = []
        misheard, clock = [], random.uniform(0.1, 0.4)
        for word in script:
            mistake = similar_word(word, random) if random.random() < self.garbling else None
            phonemes = self._accented(voice.phonemes(mistake or word), random)
            if mistake and random.random() < 0.5:
                phonemes = _slip(phonemes, random)
            pause = bool(plan) and random.random() < self.pausing
            clock += random.uniform(0.1, 0.6) * pause
            plan.append(Word(phonemes, pause, clock))
            misheard.append(mistake)
            clock += 0.06 * self.pace * len(phonemes)
        pace = self.pace * random.uniform(0.93, 1.07)
        wave, times = voice.say(plan, random, pace, self.pitch)
        wave = self._record(np.pad(wave, (0, int(random.integers(RATE // 10, RATE // 3)))), random)
        return wave, [
            ReadWord(word, span, mistake is not None, mistake)
            for word, span, mistake in zip(script, times, misheard, strict=True)
        ]

    def _accented(self, phonemes: str, random: np.random.Generator) -> str:
        for native, foreign in self.accent:
            if random.random() < 0.6:
                phonemes = phonemes.replace(native, foreign, 1)
        if (
            len(phonemes) > 3
            and phonemes[-1] in "tdkɡpbvz"
            and random.random() < 0.02 * len(self.accent)
        ):
            phonemes = phonemes + "ə" if random.random() < 0.5 else phonemes[:-1]
        return phonemes

    def _record(self, wave: np.ndarray, random: np.random.Generator) -> np.ndarray:
        decay = np.exp(-6.9 * np.arange(round(self.echo * RATE)) / (self.echo * RATE))
        room = 0.025 * decay * random.standard_normal(len(decay))
        room[0] = 1
        wave = lfilter([1, random.uniform(-0.6, 0.6)], [1], fftconvolve(wave, room)[: len(wave)])
        noise = lfilter([1], [1, -random.uniform(0, 0.98)], random.standard_normal(len(wave)))
        wave = wave + noise * wave.std() / noise.std() * 10 ** (-self.noise / 20)
        return (wave * random.uniform(0.2, 0.9) / np.abs(wave).max()).astype(np.float32)


def _slip(phonemes: str, random: np.random.Generator) -> str:
    """Change one more sound, so that the result need not be a word at all."""
    places = [i for i, symbol in enumerate(phonemes) if symbol in _VOWELS + _CONSONANTS]
    if not places:
        return phonemes
    place = places[random.integers(len(places))]
    kind = _VOWELS if phonemes[place] in _VOWELS else _CONSONANTS
    return phonemes[:place] + kind[random.integers(len(kind))] + phonemes[place + 1 :]
