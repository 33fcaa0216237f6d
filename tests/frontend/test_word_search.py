from types import SimpleNamespace

import pytest
import torch
from torch import nn

from espnet_shadower.frontend.word_search import WordSearch

PIECES = ["▁the", "▁cat", "▁kat", "▁кот", "<blank>"]


def words_of(*frames):
    """Search a transducer whose frames are its logits, and whose tokens each last one frame."""
    width = len(PIECES) + 2
    model = SimpleNamespace(
        device="cpu",
        config=SimpleNamespace(
            vocab_size=len(PIECES), blank_token_id=4, durations=[0, 1], num_decoder_layers=1
        ),
        decoder=SimpleNamespace(
            embedding=nn.Embedding(len(PIECES), width),
            lstm=nn.LSTM(width, width),
            decoder_projector=nn.Identity(),
        ),
        joint=lambda states, sound: sound.expand(len(states), -1),
    )
    logits = [[frame.get(p.strip("▁"), -30.0) for p in PIECES] + [-30, 0] for frame in frames]
    with torch.no_grad():
        return [word.written for word in WordSearch(model, PIECES)(torch.tensor(logits))]


FAINT = {"<blank>": 0, "cat": -0.5}


def test_a_faint_word_beats_saying_nothing():
    assert words_of(FAINT) == ["cat"]


def test_a_faint_word_is_not_added_to_a_sentence():
    assert words_of({"the": 0}, {"cat": 0}, FAINT) == ["the", "cat"]


def test_silence_has_no_words():
    assert words_of({"<blank>": 0}, {"<blank>": 0}) == []


@pytest.mark.parametrize("other", ["kat", "кот"])
def test_an_english_word_beats_a_slightly_likelier_spelling(other):
    assert words_of({"the": 0}, {other: 0, "cat": -0.3}) == ["the", "cat"]
