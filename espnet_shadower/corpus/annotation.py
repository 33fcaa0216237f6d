"""Where the shadower broke down: PPG-DTW between S1 and SS, on the learner's words and sounds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from espnet_shadower.align.ctc import POOR_MATCH, Span, align_words, belongs, token_spans
from espnet_shadower.align.phones import phone_edges
from espnet_shadower.corpus.comparison import Comparison
from espnet_shadower.data.errors import InputError
from espnet_shadower.data.lexicon import pronounce, syllables
from espnet_shadower.data.text import tokenize
from espnet_shadower.data.words import Interval, WordResult
from espnet_shadower.frontend.recogniser import Heard

# A mean cosine distance of _MIDPOINT is a breakdown of one half.
_MIDPOINT, _SPREAD = 0.3, 0.08
_NEIGHBOURS = 0.15  # a real listener's breakdown spreads, so the words beside a word are evidence


@dataclass
class Annotation:
    heard: str  # in S1
    words: list[WordResult]
    tiers: dict[str, list[Interval]]  # syllables and phonemes, in the learner's time
    comparison: Comparison
    ss_words: list[Interval]


def annotate(
    script: str,
    waves: dict[str, np.ndarray],
    heard: dict[str, Heard],
    threshold: float,
    words_only: bool = False,
) -> Annotation:
    tokens = tokenize(script)
    words = [word for token in tokens for word in token.spoken]
    if not words:
        raise InputError("the script holds no English word")
    ss, s1 = heard["ss"], heard["s1"]
    shadowed = align_words(ss.emissions, words, waves["ss"])
    read = align_words(heard["l2r"].emissions, words, waves["l2r"])
    if not belongs(words, shadowed):
        raise InputError(f"the script does not belong to ss, which says '{ss.text[:80]}'")
    if not belongs(words, read, POOR_MATCH):
        raise InputError("the script does not belong to the learner's recording")
    comparison = Comparison.of(ss, s1)

    stretches = _stretches(token_spans(tokens, shadowed))
    own = np.array([comparison.mean(*stretch) for stretch in stretches])
    beside = np.convolve(np.pad(own, 1, "reflect"), [0.5, 0, 0.5], "valid")
    scores = _breakdown(own + _NEIGHBOURS * (beside - own))
    results = [
        WordResult.judged(token.written, (span.start, span.end) if span else None, score, threshold)
        for token, span, score in zip(tokens, token_spans(tokens, read), scores, strict=True)
    ]
    tiers = {} if words_only else _sound_tiers(words, waves, read, shadowed, comparison)
    ss_words = [(*stretch, token.written) for stretch, token in zip(stretches, tokens, strict=True)]
    return Annotation(s1.text, results, tiers, comparison, ss_words)


def _breakdown(distance: np.ndarray | float) -> np.ndarray:
    return expit((distance - _MIDPOINT) / _SPREAD)


def _stretches(spans: Sequence[Span | None]) -> list[tuple[float, float]]:
    """Each word's time in SS. A word that SS left out gets the moment where it would have been."""
    stretches = [(0.0, 0.0)]
    for span in spans:
        stretches.append((span.start, span.end) if span else (stretches[-1][1],) * 2)
    return stretches[1:]


def _sound_tiers(
    words: list[str],
    waves: dict[str, np.ndarray],
    read: list[Span | None],
    shadowed: list[Span | None],
    comparison: Comparison,
) -> dict[str, list[Interval]]:
    """A sound is scored on its stretch of SS, and placed on the same sound of the learner's."""
    tiers: dict[str, list[Interval]] = {
        name: [] for name in ("syllables", "syllable breakdown", "phonemes", "phoneme breakdown")
    }
    learner, shadower = (
        phone_edges(waves["l2r"], words, read),
        phone_edges(waves["ss"], words, shadowed),
    )
    for word, placed, scored, stretch in zip(
        words, learner, shadower, _stretches(shadowed), strict=True
    ):
        if placed is None:
            continue
        phones = pronounce(word)
        levels = {
            "syllable": syllables(phones),
            "phoneme": [range(i, i + 1) for i in range(len(phones))],
        }
        for level, units in levels.items():
            for unit in units:
                start, end = float(placed[unit.start]), float(placed[unit.stop])
                where = stretch if scored is None else (scored[unit.start], scored[unit.stop])
                tiers[f"{level}s"].append((start, end, " ".join(phones[unit.start : unit.stop])))
                tiers[f"{level} breakdown"].append(
                    (start, end, f"{_breakdown(comparison.mean(*where)):.2f}")
                )
    return tiers
