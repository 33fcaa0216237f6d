"""The virtual shadower as learners meet it."""

import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from espnet_shadower.align.ctc import align_words, token_spans
from espnet_shadower.data.audio import RATE, from_samples, read_audio, require_sound
from espnet_shadower.data.errors import InputError
from espnet_shadower.data.packed import locate
from espnet_shadower.data.text import Token, tokenize
from espnet_shadower.data.words import WordResult
from espnet_shadower.feedback.evidence import CONTEXT_MODEL, Evidence, gather
from espnet_shadower.feedback.guided import Said, speak
from espnet_shadower.feedback.listener import Listener, another_word
from espnet_shadower.frontend.recogniser import load_recogniser
from espnet_shadower.frontend.whisper import load_whisper
from espnet_shadower.system import Network, System

MAX_SECONDS, MAX_WORDS = 600, 3000
SHIPPED = Path(__file__).with_name("model")
_MISHEARS = 0.18  # this far above the threshold the voice says what it heard; below, it hesitates

type Times = list[tuple[float, float] | None]


@dataclass
class Feedback:
    audio: np.ndarray  # the shadower's voice
    words: list[WordResult]  # one for each token of the script; none without a script
    heard: str  # what the shadower says
    recording: np.ndarray  # the learner's, as it was used
    times: Times  # where each of `words` is in `audio`
    guided: bool  # whether the voice was given the script
    sample_rate: int = RATE


class Shadower:
    """Call it on a recording, with the script if there is one. Threads may share it."""

    def __init__(self, folder: Path, device: str = "cpu", threshold: float | None = None) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"the threshold must be from 0 to 1, not {threshold}")
        self.system, self.device = System(folder, device), device
        config = self.system.config
        self.guided = Network(folder / config["guided"], device) if "guided" in config else None
        self.listener = Listener.load(
            folder / config["listener"] if "listener" in config else SHIPPED / "listener.pth"
        )
        self.threshold = (
            round(float(self.listener.threshold), 3) if threshold is None else threshold
        )
        self._seeded = threading.Lock()  # synthesis seeds the process's random generator

    @classmethod
    def from_pretrained(
        cls, model: str | Path | None = None, device: str = "cpu", threshold: float | None = None
    ) -> "Shadower":
        """`model` is an experiment folder, a packed zip or a model-zoo name; by default, ours."""
        return cls(locate(model or SHIPPED), device, threshold)

    def warm_up(self) -> None:
        """Load the recognisers now, instead of during the first call."""
        load_recogniser(device=self.device)
        load_whisper(CONTEXT_MODEL, self.device)

    def __call__(
        self,
        audio: str | Path | np.ndarray,
        script: str | None = None,
        sample_rate: int = RATE,
        channel: int | None = None,
        shadower: str | None = None,
    ) -> Feedback:
        """`audio` is a file, or samples at `sample_rate`. `channel` counts from 1.

        `shadower` chooses one where the model has several.
        """
        tokens = tokenize(script or "")
        words = [word for token in tokens for word in token.spoken]
        if script and script.strip() and not words:
            raise InputError("the script holds no English word")
        if len(words) > MAX_WORDS:
            raise InputError(f"the script is longer than the limit of {MAX_WORDS} words")
        wave = (
            require_sound(read_audio(Path(audio), channel, MAX_SECONDS), str(audio))
            if isinstance(audio, str | Path)
            else require_sound(
                from_samples(audio, sample_rate, channel, MAX_SECONDS), "the samples"
            )
        )
        if not words:
            return self._unguided(wave, [], [], shadower)

        evidence = gather(wave, words, self.device)
        if not evidence.belongs:
            raise InputError(
                "the script does not belong to this recording, or too little of it was read"
            )
        spoken = np.array([span is not None for span in evidence.spans])
        breakdown = np.ones(len(words))
        breakdown[spoken] = self.listener(evidence.sound, evidence.cues)
        owner = np.repeat(range(len(tokens)), [len(token.spoken) for token in tokens])
        worst = np.zeros(len(tokens))
        np.maximum.at(worst, owner[spoken], breakdown[spoken])
        results = [
            WordResult.judged(
                token.written,
                (span.start, span.end) if span else None,
                score,
                self.threshold,
            )
            for token, span, score in zip(
                tokens, token_spans(tokens, evidence.spans), worst, strict=True
            )
        ]
        if self.guided is None:
            return self._unguided(wave, tokens, results, shadower)

        plan = self._plan(words, evidence, breakdown[spoken].round(4))
        with self._seeded:
            voice, spans = speak(self.guided, self.system.vocoder, plan)
        times: Times = [None] * len(tokens)
        for index, (start, end) in zip(owner[spoken], spans, strict=True):
            times[index] = ((times[index] or (start, end))[0], end)
        return Feedback(voice, results, " ".join(said.word for said in plan), wave, times, True)

    def _plan(self, words: list[str], evidence: Evidence, breakdown: np.ndarray) -> list[Said]:
        spoken = [(word, span) for word, span in zip(words, evidence.spans, strict=True) if span]
        marked = breakdown >= self.threshold
        far_off = breakdown >= self.threshold + _MISHEARS
        misheard = marked & (far_off | another_word(evidence.cues))
        return [
            Said(
                (evidence.heard[i] or "uh") if misheard[i] else word,
                span.start,
                span.end,
                marked[i],
            )
            for i, (word, span) in enumerate(spoken)
        ]

    def _unguided(
        self, wave: np.ndarray, tokens: list[Token], results: list[WordResult], shadower: str | None
    ) -> Feedback:
        with self._seeded:
            voice = self.system(wave, shadower).wave
        heard = load_recogniser(device=self.device)(voice)
        words = [word for token in tokens for word in token.spoken]
        spans = token_spans(tokens, align_words(heard.emissions, words, voice) if words else [])
        times: Times = [(span.start, span.end) if span else None for span in spans]
        return Feedback(voice, results, heard.text, wave, times, False)
