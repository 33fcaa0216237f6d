"""Phoneme boundaries inside words whose times are known, from pocketsphinx's acoustic model."""

import threading
from collections.abc import Sequence
from functools import cache

import numpy as np
from pocketsphinx import Decoder

from espnet_shadower.align.ctc import Span
from espnet_shadower.data.audio import RATE
from espnet_shadower.data.lexicon import pronounce

_GROUP = 12  # words aligned at once, which keeps the time linear and a failure local
_MARGIN = 0.1
_LOCK = threading.Lock()


def phone_edges(
    wave: np.ndarray, words: Sequence[str], spans: Sequence[Span | None]
) -> list[np.ndarray | None]:
    """For each word with a span, the times of its phonemes' boundaries, from its start to its end.

    Where the acoustic model finds no path, a word's phonemes share its time equally.
    """
    spoken = [(i, span) for i, span in enumerate(spans) if span and pronounce(words[i])]
    edges: list[np.ndarray | None] = [None] * len(words)
    for first in range(0, len(spoken), _GROUP):
        group = spoken[first : first + _GROUP]
        start, end = max(0, group[0][1].start - _MARGIN), group[-1][1].end + _MARGIN
        with _LOCK:
            found = _durations(
                wave[round(start * RATE) : round(end * RATE)], [words[i] for i, _ in group]
            )
        for (index, span), durations in zip(group, found, strict=True):
            shares = np.cumsum([0, *durations]) / sum(durations)
            edges[index] = np.round(span.start + shares * (span.end - span.start), 4)
    return edges


@cache
def _decoder() -> Decoder:
    return Decoder(lm=None, dict=None, bestpath=False, loglevel="FATAL")


def _durations(wave: np.ndarray, words: list[str]) -> list[list[int]]:
    decoder = _decoder()
    for word in words:
        if decoder.lookup_word(word) is None:
            decoder.add_word(word, " ".join(pronounce(word)), False)
    samples = (wave * (20000 / (np.abs(wave).max() + 1e-9))).astype(np.int16).tobytes()
    try:
        decoder.reinit_feat()  # forgets the last recording's noise, so that order does not matter
        for prepare in (lambda: decoder.set_align_text(" ".join(words)), decoder.set_alignment):
            prepare()
            decoder.start_utt()
            decoder.process_raw(samples, full_utt=True)
            decoder.end_utt()
        found = [
            [phone.duration for phone in w] for w in decoder.get_alignment() if w.name in words
        ]
    except RuntimeError:
        found = []
    even = [[1] * len(pronounce(word)) for word in words]
    complete = [*map(len, found)] == [*map(len, even)] and all(map(all, found))
    return found if complete else even
