"""What two recognisers make of each word of a reading: the listener model's input."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from espnet_shadower.align.ctc import Emissions, Span, align_words, belongs
from espnet_shadower.data.audio import RATE
from espnet_shadower.data.lexicon import pronounce
from espnet_shadower.frontend.recogniser import DEFAULT_RECOGNISER, hear_speech, load_recogniser
from espnet_shadower.frontend.whisper import FRAME_SECONDS, load_whisper

CONTEXT_MODEL = "openai/whisper-base"
_LAYERS = (9, 11)
_SURPRISE_WEIGHT, _LEAST_FIT = 0.2, 0.256  # refuses 0.7% of speechocean762's training readings
_PASSAGE_SECONDS, _PASSAGE_WORDS = 20, 60  # what Whisper hears at once


@dataclass
class Evidence:
    """`spans` has an entry for every word. The rest have one for each word that was spoken."""

    spans: list[Span | None]
    belongs: bool  # whether the recording is a reading of these words at all
    heard: list[str]  # the letters recognised where the word is
    sound: np.ndarray  # mean hidden states
    cues: np.ndarray  # a few plain measures; the first three say how badly the word was recognised


def gather(wave: np.ndarray, words: Sequence[str], device: str = "cpu") -> Evidence:
    heard = hear_speech(load_recogniser(DEFAULT_RECOGNISER, device), wave, _LAYERS)
    emissions = heard.emissions
    spans = align_words(emissions, words, wave)
    spoken = [(word, span) for word, span in zip(words, spans, strict=True) if span]
    hidden = np.hstack([layer.numpy() for layer in heard.layers])
    letters, sound, cues, previous_end = [], [], [], None
    for (word, span), (log_prob, encoded) in zip(
        spoken, _in_context(wave, spoken, device), strict=True
    ):
        frames = _frames(span, emissions.start, emissions.frame_seconds, len(hidden))
        letters.append(emissions.text(frames))
        sound.append(np.concatenate([hidden[frames].mean(0), encoded]))
        posteriors, phones = np.exp(emissions.log_probs[frames]), max(1, len(pronounce(word)))
        cues.append([
            np.log1p(-log_prob),
            1 - span.match,
            Levenshtein.normalized_distance(word, letters[-1].replace(" ", "")),
            np.log1p(-log_prob / phones),
            -(posteriors * emissions.log_probs[frames]).sum() / phones,
            letters[-1] == word,
            np.log(phones),
            np.log((span.end - span.start + 0.02) / phones),
            min(0.5, span.start - (previous_end or span.start)),
        ])  # fmt: skip
        previous_end = span.end
    measures = np.array(cues, np.float32)
    read = belongs(words, spans) or (
        bool(spoken) and _fit(words, spoken, emissions, measures) >= _LEAST_FIT
    )
    return Evidence(spans, read, letters, np.array(sound), measures)


def _fit(
    words: Sequence[str], spoken: list[tuple[str, Span]], emissions: Emissions, cues: np.ndarray
) -> float:
    """Tells a poor reading of the script from another sentence, which no one measure can."""
    whole = Span(spoken[0][1].start, spoken[-1][1].end, 0)
    heard = emissions.text(
        _frames(whole, emissions.start, emissions.frame_seconds, len(emissions.log_probs))
    )
    letters = max(sum(map(len, words)), len(heard.replace(" ", "")))
    matched = sum(len(word) * span.match for word, span in spoken) / letters
    similar = Levenshtein.normalized_similarity(" ".join(words), heard)
    return matched + similar - _SURPRISE_WEIGHT * float(cues[:, 0].mean())


def _frames(span: Span, start: float, step: float, count: int) -> slice:
    first = min(max(0, round((span.start - start) / step)), count - 1)
    return slice(first, max(first + 1, round((span.end - start) / step)))


def _in_context(
    wave: np.ndarray, spoken: list[tuple[str, Span]], device: str
) -> Iterator[tuple[float, np.ndarray]]:
    """Whisper's log probability and mean encoding of each word, a passage at a time."""
    if not spoken:
        return
    spans = [span for _, span in spoken]
    if len(spans) > 1 and (
        spans[-1].end - spans[0].start > _PASSAGE_SECONDS or len(spans) > _PASSAGE_WORDS
    ):
        middle = range(max(1, len(spans) // 4), len(spans) - len(spans) // 4)
        split = max(middle, key=lambda i: spans[i].start - spans[i - 1].end)
        yield from _in_context(wave, spoken[:split], device)
        yield from _in_context(wave, spoken[split:], device)
        return
    start = max(0, spans[0].start - 0.25)
    passage = wave[round(start * RATE) : round((spans[-1].end + 0.25) * RATE)]
    passage = passage * (0.5 / (np.abs(passage).max() + 1e-9))
    log_probs, encoded = load_whisper(CONTEXT_MODEL, device).expect(
        passage, [word for word, _ in spoken]
    )
    for span, log_prob in zip(spans, log_probs, strict=True):
        yield min(0.0, log_prob), encoded[_frames(span, start, FRAME_SECONDS, len(encoded))].mean(0)
