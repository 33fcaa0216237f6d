"""The script as a source sequence, for the voice of script-guided shadowing."""

from collections.abc import Sequence

import torch
from torch import Tensor

from espnet_shadower.data.lexicon import sentence_ipa

ACCENT = "en"  # the phonemes that the simulated shadower's Piper voice was trained on
# Stored models depend on this order. "?" stands for any other symbol, "^" and "$" for the ends.
SYMBOLS = "?^$ ˈˌːabdefhijklmnopstuvwxzðŋɐɑɒɔəɛɜɡɪɹʃʊʌʒθ"


def spell(word: str) -> str:
    """A spoken word's symbols, with the boundary that follows it."""
    return sentence_ipa(word, ACCENT) + " "


def one_hot(spellings: Sequence[str]) -> Tensor:
    """(symbols + 2, len(SYMBOLS)) for a sentence."""
    ids = [max(0, SYMBOLS.find(symbol)) for symbol in "^" + "".join(spellings) + "$"]
    return torch.eye(len(SYMBOLS))[ids]
