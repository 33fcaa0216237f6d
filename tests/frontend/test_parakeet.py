import numpy as np
import pytest
import torch
from huggingface_hub import hf_hub_download
from support import LINDA, SENTENCE, say, timed

from espnet_shadower.data.text import spoken_words
from espnet_shadower.frontend.parakeet import MODEL, ParakeetFrontend, lay_out
from espnet_shadower.frontend.script import SYMBOLS, spell
from espnet_shadower.frontend.transducer import load_transducer
from espnet_shadower.frontend.word_search import TimedWord


@pytest.fixture(scope="module")
def transducer():
    try:
        hf_hub_download(MODEL, "config.json")
    except OSError:
        pytest.skip(f"{MODEL} cannot be downloaded here")
    return load_transducer(MODEL)


def symbols_of(features):
    return "".join(SYMBOLS[i] for i in features[features.any(1)].argmax(1).unique_consecutive())


def test_a_word_fills_its_own_frames_and_a_filler_none():
    words = [TimedWord("Um,", 0, 1), TimedWord("cat.", 2, 5), TimedWord("-", 5, 6)]
    shares = lay_out(words, 7)
    assert shares.sum(1).tolist() == pytest.approx([0] * 8 + [1] * 12 + [0] * 8)
    assert symbols_of(shares) == spell("cat")


def test_a_hurried_word_loses_no_symbol():
    shares = lay_out([TimedWord("25", 0, 1)], 1)
    assert {SYMBOLS[i] for i in shares.sum(0).nonzero()} == set(spell("twenty") + spell("five"))


@pytest.mark.parametrize("longest", [100, 500])
def test_words_are_heard_in_place_in_one_passage_or_several(transducer, monkeypatch, longest):
    monkeypatch.setattr("espnet_shadower.frontend.transducer._LONGEST", longest)
    wave, times = timed(SENTENCE, LINDA)
    words = transducer(torch.from_numpy(np.tile(wave, 5)))
    assert spoken_words(" ".join(word.written for word in words)) == spoken_words(SENTENCE) * 5
    starts = [start + take * len(wave) / 16000 for take in range(5) for start, _ in times]
    assert np.abs(np.array([word.start * 0.08 for word in words]) - starts).mean() < 0.15


def test_features_hold_the_phonemes_that_were_said(transducer):
    frontend = ParakeetFrontend()
    features = frontend.extract(torch.from_numpy(say("Good morning.")))
    assert features.size(1) == frontend.output_size() == 45 and frontend.hop_length == 320
    assert symbols_of(features) == spell("good") + spell("morning")
    assert frontend.extract(torch.zeros(100)).isfinite().all()
