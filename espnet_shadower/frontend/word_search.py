"""Beam search through a token-and-duration transducer, with a trigram model of English.

transformers offers only greedy search, and keeps its state on the model, so threads could not
share one.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from espnet_shadower.data.lexicon import word_log_prob

_OPENS_A_WORD = "▁"
_BEAM, _TOKENS, _DURATIONS = 4, 4, 2  # paths kept at a frame, and the ways each goes on
_MARGIN = 6.0  # nats behind the best path at which a path is dropped
_TOKENS_A_FRAME = 4
# Chosen on speechocean762's training and dev readings.
_LANGUAGE_WEIGHT, _WORD_BONUS, _UNKNOWN_WORD = 0.3, 1.5, -20.0
_BLANK_COST = 2.0


@dataclass
class TimedWord:
    written: str
    start: int  # in frames
    end: int


@dataclass(frozen=True)
class _Path:
    score: float
    text: str  # without capitals or punctuation; paths that agree on it are merged
    pieces: tuple[tuple[str, int, int], ...]  # each with its start and end
    state: Tensor  # of the predictor: its layers' outputs and cells
    unread: int | None  # a token that the predictor has yet to read


class WordSearch:
    def __init__(self, model: Any, pieces: Sequence[str]) -> None:
        self.model, self.config = model, model.config
        self.pieces = [piece.replace(_OPENS_A_WORD, " ") for piece in pieces]
        self.plain = [re.sub(r"[^\w' ]", "", p.lower().replace("-", " ")) for p in self.pieces]
        # Left to itself, a multilingual model spells a strong accent in another alphabet.
        english = [piece.isascii() and "<" not in piece for piece in self.pieces]
        self.barred = ~torch.tensor(english, device=model.device)
        self.barred[self.config.blank_token_id] = False

    def __call__(self, encoded: Tensor) -> list[TimedWord]:
        """The likeliest words of (frames, width).

        Saying nothing can beat every reading of a hard sentence. Only then are blanks charged
        for, because that also adds words after the end of an easy one.
        """
        return self._search(encoded, 0) or self._search(encoded, _BLANK_COST)

    def _search(self, encoded: Tensor, blank_cost: float) -> list[TimedWord]:
        waiting: defaultdict[int, dict[str, _Path]] = defaultdict(dict)
        state = encoded.new_zeros(self.config.num_decoder_layers, 2, encoded.size(1))
        waiting[0][""] = _Path(0, "", (), state, self.config.blank_token_id)
        for frame, sound in enumerate(encoded):
            least = max(p.score for paths in waiting.values() for p in paths.values()) - _MARGIN
            for _ in range(_TOKENS_A_FRAME):
                paths = sorted(waiting.pop(frame, {}).values(), key=lambda path: -path.score)
                paths = [path for path in paths[:_BEAM] if path.score > least]
                for end, path in self._extend(paths, sound, frame, blank_cost) if paths else ():
                    _merge(waiting[min(end, len(encoded))], path)
            waiting.pop(frame, None)
        finished = waiting[len(encoded)].values()
        return _words(max(finished, key=lambda p: p.score + _ending(p.text)).pieces)

    def _extend(
        self, paths: list[_Path], sound: Tensor, frame: int, blank_cost: float
    ) -> list[tuple[int, _Path]]:
        """Each way to go on, with the frame at which it goes on."""
        states = self._read(paths)
        logits = self.model.joint(self.model.decoder.decoder_projector(states[:, -1, 0]), sound)
        tokens, durations = logits.float().tensor_split([self.config.vocab_size], 1)
        tokens = tokens.masked_fill(self.barred, -torch.inf)
        extended = []
        for path, state, likely_tokens, likely_durations in zip(
            paths, states, _best(tokens, _TOKENS), _best(durations, _DURATIONS), strict=True
        ):
            for token, token_score in likely_tokens:
                blank = token == self.config.blank_token_id
                text = path.text if blank else path.text + self.plain[token]
                score = path.score + token_score - blank_cost * blank
                if text.count(" ") > path.text.count(" "):
                    score += _last_word(path.text)
                for index, duration_score in likely_durations:
                    end = frame + max(self.config.durations[index], blank)
                    pieces = path.pieces + (() if blank else ((self.pieces[token], frame, end),))
                    unread = None if blank else token
                    extended.append(
                        (end, _Path(score + duration_score, text, pieces, state, unread))
                    )
        return extended

    def _read(self, paths: list[_Path]) -> Tensor:
        """The predictor's states. Its cells are run one by one, which is faster than nn.LSTM."""
        decoder, states = self.model.decoder, torch.stack([path.state for path in paths])
        if unread := {i: path.unread for i, path in enumerate(paths) if path.unread is not None}:
            x, rows = decoder.embedding.weight[list(unread.values())], list(unread)
            for layer, weights in enumerate(decoder.lstm.all_weights):
                x, cell = torch.lstm_cell(x, states[rows, layer].unbind(1), *weights)
                states[rows, layer] = torch.stack([x, cell], 1)
        return states


def _best(logits: Tensor, count: int) -> list[list[tuple[int, float]]]:
    scores, indices = (x.tolist() for x in logits.log_softmax(1).topk(count))
    return [list(zip(*row, strict=True)) for row in zip(indices, scores, strict=True)]


def _merge(paths: dict[str, _Path], path: _Path) -> None:
    if other := paths.get(path.text):
        total = float(np.logaddexp(path.score, other.score))
        path = replace(max(path, other, key=lambda p: p.score), score=total)
    paths[path.text] = path


def _last_word(text: str) -> float:
    if not text[-1:].strip():
        return 0
    log_prob = word_log_prob(f"<s> {text}".rsplit(None, 3)[-3:])
    return _WORD_BONUS + _LANGUAGE_WEIGHT * (log_prob if math.isfinite(log_prob) else _UNKNOWN_WORD)


def _ending(text: str) -> float:
    return _last_word(text) + _last_word(f"{text} </s>")


def _words(pieces: Sequence[tuple[str, int, int]]) -> list[TimedWord]:
    words: list[TimedWord] = []
    for piece, start, end in pieces:
        if piece.startswith(" ") or not words:
            words.append(TimedWord("", start, start + 1))
        words[-1].written += piece.strip()
        if any(map(str.isalnum, piece)):
            words[-1].end = max(start + 1, end)
    return words
