"""Cutting a triplet of long recordings into sentences, at the same places in all three."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from espnet_shadower.align.ctc import POOR_MATCH, Span, align_words, belongs, token_spans
from espnet_shadower.corpus.comparison import Comparison
from espnet_shadower.data.audio import LEVEL_HOP, RATE, voiced
from espnet_shadower.data.errors import InputError
from espnet_shadower.data.text import sentences, tokenize
from espnet_shadower.frontend.recogniser import Recogniser, hear_speech

_LAYER = 6
_LONGEST = 25  # seconds; a longer sentence is split again at its longest pause
_PAUSE = 0.2  # a shorter silence may be the closure of a stop
_KEPT_SILENCE = 0.4
_UNRELATED = 0.72  # a mean distance from SS above this means that S1 says something else entirely


@dataclass
class Sentence:
    text: str
    spans: dict[str, tuple[float, float]]  # by role
    problem: str | None = None  # why it could not be cut


def cut(script: str, waves: dict[str, np.ndarray], recogniser: Recogniser) -> list[Sentence]:
    """The reading and SS are aligned to the script. S1 may not follow it, so it is warped to SS."""
    tokens = tokenize(script)
    words = [word for token in tokens for word in token.spoken]
    parts = sentences(tokens)
    openings = np.cumsum([0, *(len(token.spoken) for token in tokens)])[
        [p.start for p in parts]
    ].tolist()
    ss = hear_speech(recogniser, waves["ss"], [_LAYER])
    shadowed = align_words(ss.emissions, words, waves["ss"], openings)
    if not belongs(words, shadowed):
        raise InputError(f"the script does not belong to ss, which says '{ss.text[:80]}'")
    if len(parts) == 1 and max(map(len, waves.values())) <= _LONGEST * RATE:
        return [Sentence(script, {role: (0.0, _seconds(wave)) for role, wave in waves.items()})]

    read = align_words(
        hear_speech(recogniser, waves["l2r"]).emissions, words, waves["l2r"], openings
    )
    if not belongs(words, read, POOR_MATCH):
        raise InputError("the script does not belong to l2r")
    comparison = Comparison.of(ss, hear_speech(recogniser, waves["s1"], [_LAYER]))
    spans = {"l2r": token_spans(tokens, read), "ss": token_spans(tokens, shadowed)}
    middles = {
        role: np.array([(s.start + s.end) / 2 if s else np.nan for s in spans[role]])
        for role in spans
    }
    middles["s1"] = np.where(np.isnan(middles["ss"]), np.nan, comparison.in_s1(middles["ss"]))
    cutters = {role: _Cutter(waves[role], middles[role]) for role in waves}

    items = script.split()
    starts = [i for i, item in enumerate(items) if any(c.isalnum() for c in item)] + [len(items)]
    starts[0] = 0
    result = []
    for part in (piece for whole in parts for piece in _short_pieces(whole, spans["l2r"])):
        sentence = Sentence(" ".join(items[starts[part.start] : starts[part.stop]]), {})
        found = {role: [span for index in part if (span := spans[role][index])] for role in spans}
        if lacking := [role for role in found if 2 * len(found[role]) < len(part)]:
            sentence.problem = f"most of its words are missing from {' and '.join(lacking)}"
        elif comparison.mean(found["ss"][0].start, found["ss"][-1].end) > _UNRELATED:
            sentence.problem = "nothing like it is said in s1"
        else:
            sentence.spans = {role: cutters[role].around(part) for role in waves}
            if any(end - start < _PAUSE for start, end in sentence.spans.values()):
                sentence.problem = "one of its takes is too short to hold it"
        result.append(sentence)
    return result


def _seconds(wave: np.ndarray) -> float:
    return len(wave) // LEVEL_HOP * LEVEL_HOP / RATE


def _short_pieces(part: range, spans: Sequence[Span | None]) -> Iterator[range]:
    found = [(index, span) for index in part if (span := spans[index])]
    if len(found) < 4 or found[-1][1].end - found[0][1].start <= _LONGEST:
        yield part
        return
    middle = range(max(1, len(found) // 5), len(found) - len(found) // 5)
    split = found[max(middle, key=lambda i: found[i][1].start - found[i - 1][1].end)][0]
    yield from _short_pieces(range(part.start, split), spans)
    yield from _short_pieces(range(split, part.stop), spans)


class _Cutter:
    """Finds the pauses around words of one recording. `middles` is NaN for a word not there."""

    def __init__(self, wave: np.ndarray, middles: np.ndarray) -> None:
        # A median over 50 ms, so that a click does not break a pause in two.
        quiet = np.convolve(voiced(wave), np.ones(5), "same") < 3
        changes = np.flatnonzero(np.diff(quiet, prepend=False, append=False))
        self.pauses = changes.reshape(-1, 2) * LEVEL_HOP / RATE
        self.seconds, self.present = _seconds(wave), np.flatnonzero(~np.isnan(middles))
        self.middles = np.concatenate([[0], middles[self.present], [self.seconds]])

    def around(self, part: range) -> tuple[float, float]:
        first, last = np.searchsorted(self.present, [part.start, part.stop])
        # The pause nearest to the sentence, so that other speech in the gap is left out.
        opening, closing = self._pauses_after(first)[-1], self._pauses_after(last)[0]
        start = max(opening.mean() if opening[0] > 0 else 0, opening[1] - _KEPT_SILENCE)
        end = min(
            closing.mean() if closing[1] < self.seconds else self.seconds,
            closing[0] + _KEPT_SILENCE,
        )
        return round(float(start), 2), round(float(end), 2)

    def _pauses_after(self, word: int) -> np.ndarray:
        low, high = self.middles[word : word + 2]
        pauses = self.pauses[(self.pauses[:, 1] > low) & (self.pauses[:, 0] < high)]
        edge = 0 if word == 0 else self.seconds if word == len(self.present) else None
        lengths = pauses[:, 1] - pauses[:, 0]
        if edge is not None and not (lengths >= _PAUSE).any():
            return np.full((1, 2), edge)
        if len(pauses) == 0:
            return np.full((1, 2), (low + high) / 2)
        return pauses[lengths >= min(max(_PAUSE, lengths.max() / 3), lengths.max())]
