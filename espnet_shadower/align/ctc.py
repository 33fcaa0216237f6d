"""Forced alignment of a script to a CTC recogniser's letters.

Readers skip, repeat and add words, so the search may leave a word out, and may leave speech
between words unassigned. Its costs behave like an edit distance's, which a poor reading survives.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numba
import numpy as np

from espnet_shadower.data.audio import LEVEL_HOP, RATE, voiced
from espnet_shadower.data.text import Token

# Upper bounds on costs, in nats.
_OTHER_LETTER = 4.0  # a letter of the script where another was heard
_UNHEARD_LETTER = 6.0  # a letter of the script where none was heard
_EXTRA_INSIDE, _EXTRA_BETWEEN = 3.0, 2.5  # a heard letter that the script lacks
_BOUNDARY_INSIDE = 1.5  # a heard word boundary inside a word
_WAIT_INSIDE = 0.08  # each frame between two letters of a word
_SKIP_WORD, _SKIP_LETTER = 1.0, 3.5
_START_SKIPPING = 2.0  # so that one long omission beats several short ones; half at a sentence
_SKIPPED, _STILL_SKIPPING = 4, 8  # flags on a move
# States kept behind and ahead of the best one, which makes time and memory linear.
_BEHIND, _AHEAD = 600, 1800
_TAIL = 0.2  # seconds that a word may sound after its last letter
_FADE = 0.025  # and may then fade away below the noise
_ONSET = 0.06  # what sounds this shortly before a word belongs to that word
_CLOSURE = 0.09  # a silence up to this long before the next word is part of speaking, not a pause
# Shares of letters. Another sentence rarely reaches FAIR, and the poorest readings reach POOR.
POOR_MATCH, FAIR_MATCH, _GOOD_MATCH = 0.22, 0.55, 0.75
_ENOUGH_LETTERS = 12


@dataclass
class Emissions:
    log_probs: np.ndarray  # (frames, symbols)
    alphabet: list[str]  # " " for the word boundary, "" for blank and other specials
    blank: int
    frame_seconds: float
    start: float = 0.0  # where the first frame is in the recording

    def text(self, frames: slice = slice(None)) -> str:
        labels = (label for label, _ in groupby(self.log_probs[frames].argmax(axis=1)))
        return " ".join("".join(self.alphabet[label] for label in labels).split())


@dataclass
class Span:
    start: float
    end: float
    match: float  # mean posterior of the word's letters, 0 to 1


def align_words(
    emissions: Emissions,
    words: Sequence[str],
    wave: np.ndarray,
    sentence_starts: Sequence[int] = (),
) -> list[Span | None]:
    """Where each spoken word is in the recording; None for a word that was left out."""
    index = {symbol: i for i, symbol in enumerate(emissions.alphabet)}
    size = len(emissions.alphabet)
    inside, between = size, size + 1
    columns, gaps = [between], [0]
    for word in words:
        letters = [index[letter] for letter in word if letter in index and letter != "'"]
        columns += [c for letter in letters or [emissions.blank] for c in (letter, inside)]
        columns[-1] = between
        gaps.append(len(columns) - 1)
    states, bounds = np.array(columns), np.array(gaps)
    previous_gap = np.full(len(states), -1)
    previous_gap[bounds[1:]] = bounds[:-1]
    opening = np.full(len(states), _START_SKIPPING)
    opening[bounds[list(sentence_starts)]] /= 2
    path = _search(_costs(emissions), states, previous_gap, bounds, opening)

    frames = np.flatnonzero(states[path] < size)
    posterior = np.zeros(len(states))
    np.maximum.at(
        posterior, path[frames], np.exp(emissions.log_probs[frames, states[path[frames]]])
    )
    edges = np.searchsorted(path[frames], bounds)
    times = emissions.start + frames * emissions.frame_seconds
    spans: list[Span | None] = []
    for word_index in range(len(words)):
        own = times[edges[word_index] : edges[word_index + 1]]
        match = float(posterior[gaps[word_index] + 1 : gaps[word_index + 1] : 2].mean())
        spans.append(Span(own[0], own[-1] + emissions.frame_seconds, match) if len(own) else None)
    _widen([span for span in spans if span], emissions, wave)
    return spans


def belongs(words: Sequence[str], spans: Sequence[Span | None], least: float = FAIR_MATCH) -> bool:
    """Whether `least` of the script's letters were heard, or nearly all of a part of it."""
    found = [(len(word), span.match) for word, span in zip(words, spans, strict=True) if span]
    matched = sum(letters * match for letters, match in found)
    partly = matched >= max(_ENOUGH_LETTERS, _GOOD_MATCH * sum(letters for letters, _ in found))
    return bool(found) and (partly or matched >= least * sum(map(len, words)))


def token_spans(tokens: Sequence[Token], spans: Sequence[Span | None]) -> list[Span | None]:
    """Join the spans of spoken words into one for each token as written."""
    remaining = iter(spans)
    joined: list[Span | None] = []
    for token in tokens:
        parts = [span for _ in token.spoken if (span := next(remaining))]
        match = sum(part.match for part in parts) / max(1, len(token.spoken))
        joined.append(Span(parts[0].start, parts[-1].end, match) if parts else None)
    return joined


def _costs(emissions: Emissions) -> np.ndarray:
    """(frames, symbols + 2): each letter, then a frame inside a word, then one between words."""
    cost = -emissions.log_probs.astype(np.float64)
    letter = cost[:, [symbol.isalpha() for symbol in emissions.alphabet]].min(axis=1)
    blank = cost[:, [symbol in ("", "'") for symbol in emissions.alphabet]].min(axis=1)
    boundary = cost[:, emissions.alphabet.index(" ")]
    inside = np.minimum.reduce([blank, letter + _EXTRA_INSIDE, boundary + _BOUNDARY_INSIDE])
    between = np.minimum.reduce([blank, letter + _EXTRA_BETWEEN, boundary])
    ceiling = np.minimum(letter + _OTHER_LETTER, _UNHEARD_LETTER)
    return np.column_stack([np.minimum(cost, ceiling[:, None]), inside + _WAIT_INSIDE, between])


@numba.njit(cache=True, nogil=True)
def _search(
    costs: np.ndarray,
    states: np.ndarray,
    previous_gap: np.ndarray,
    gaps: np.ndarray,
    opening: np.ndarray,
) -> np.ndarray:
    """The cheapest state at each frame. Odd states are letters; even ones lie between them."""
    frames, count = len(costs), len(states)
    width = min(count, _BEHIND + _AHEAD)
    moves = np.zeros((frames, width), np.int8)  # how many states were moved on, and flags
    offsets = np.zeros(frames, np.int64)
    total = np.full(count, np.inf)
    total[0] = 0.0
    low = 0
    for t in range(frames):
        offsets[t] = low
        for s in range(low + width - 1, low - 1, -1):
            best, move = total[s], 0
            if s - 1 >= low and total[s - 1] < best:
                best, move = total[s - 1], 1
            if s % 2 == 1 and s - 2 >= low and total[s - 2] < best:
                best, move = total[s - 2], 2
            total[s] = best + costs[t, states[s]]
            moves[t, s - low] = move
        skipping = np.inf
        for s in range(low, low + width):
            gap = previous_gap[s]
            if gap >= low:
                if skipping < total[gap] + opening[gap]:
                    moves[t, s - low] |= _STILL_SKIPPING
                skipping = min(skipping, total[gap] + opening[gap])
                skipping += _SKIP_WORD + _SKIP_LETTER * (s - gap) / 2
                if skipping < total[s]:
                    total[s] = skipping
                    moves[t, s - low] |= _SKIPPED
        if t + 1 < frames:
            low = max(
                low, min(low + int(np.argmin(total[low : low + width])) - _BEHIND, count - width)
            )
    state, best = 0, np.inf
    for word, gap in enumerate(gaps):
        rest = _SKIP_WORD * (len(gaps) - 1 - word) + _SKIP_LETTER * (count - 1 - gap) / 2
        rest += opening[gap] * (rest > 0)
        for end in range(max(low, gap - 1), min(low + width, gap + 1)):
            if total[end] + rest < best:
                state, best = end, total[end] + rest
    path = np.zeros(frames, np.int64)
    for t in range(frames - 1, -1, -1):
        skipped = moves[t, state - offsets[t]] & _SKIPPED
        while skipped:
            skipped = moves[t, state - offsets[t]] & _STILL_SKIPPING
            state = previous_gap[state]
        path[t] = state
        state -= moves[t, state - offsets[t]] % _SKIPPED
    return path


def _widen(spans: list[Span], emissions: Emissions, wave: np.ndarray) -> None:
    """CTC marks each letter with a spike. A word lasts until more is said, or the voice stops."""
    sounding, step = voiced(wave), LEVEL_HOP / RATE
    symbols = np.array(emissions.alphabet)[emissions.log_probs.argmax(axis=1)]
    frames = np.flatnonzero(symbols != "")
    opens = (symbols[frames] != " ") & (np.append(" ", symbols[frames])[:-1] == " ")
    heard_starts = emissions.start + frames[opens] * emissions.frame_seconds
    limits = np.sort([*heard_starts, *(span.start for span in spans), len(wave) / RATE])
    for span in spans:
        limit = limits[np.searchsorted(limits, span.end - 1e-6).clip(max=len(limits) - 1)]
        after = sounding[
            round(span.end / step) : round(min(span.end + _TAIL, limit - _ONSET) / step)
        ]
        end = span.end + step * (np.flatnonzero(after).max(initial=-1) + 1) + _FADE
        end = limit if limit - end <= _CLOSURE and limit < len(wave) / RATE else min(end, limit)
        span.start, span.end = round(float(span.start), 3), math.floor(1000 * end + 1e-6) / 1000
