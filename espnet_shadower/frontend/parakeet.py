"""Phonemes of the words that Parakeet hears, laid out in the recording's time.

Parakeet copes with accents and guesses from context, as a listener does. Its hidden states are left
out: a network that sees them hedges between words, and mumbles.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from espnet_shadower.data.text import spoken_words
from espnet_shadower.frontend import script
from espnet_shadower.frontend.abs_frontend import FrozenFrontend
from espnet_shadower.frontend.transducer import load_transducer
from espnet_shadower.frontend.word_search import TimedWord

MODEL = "nvidia/parakeet-tdt-0.6b-v3"
_SPLIT = 4  # of our frames in one of Parakeet's, which can hold several phonemes
_FILLERS = {"uh", "um"}


class ParakeetFrontend(FrozenFrontend):
    def __init__(self, model: str = MODEL) -> None:
        super().__init__()
        self.model, self.hop_length = model, load_transducer(model).hop // _SPLIT

    def output_size(self) -> int:
        return len(script.SYMBOLS)

    def extract(self, wave: Tensor) -> Tensor:
        transducer = load_transducer(self.model, str(wave.device))
        return lay_out(transducer(wave), max(1, len(wave) // transducer.hop))


def lay_out(words: Sequence[TimedWord], frames: int) -> Tensor:
    """How much of each short frame each symbol fills. A word's symbols share its time equally."""
    shares = torch.zeros(frames * _SPLIT, len(script.SYMBOLS))
    for word in words:
        spellings = [script.spell(w) for w in spoken_words(word.written) if w not in _FILLERS]
        if spellings:
            symbols = script.one_hot(spellings)[1:-1]
            span = shares[word.start * _SPLIT : word.end * _SPLIT]
            spread = symbols.repeat_interleave(len(span), 0)
            span += spread.view(len(span), len(symbols), -1).mean(1)
    return shares
