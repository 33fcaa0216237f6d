"""Common words that sound like a given word: what a listener mishears."""

from functools import cache

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from espnet_shadower.data.lexicon import PHONES, VOWELS, cmudict, pronounce, word_log_prob

_COMMON = 5000
_KINDS = (VOWELS, "P B T D K G".split(), "F V TH DH S Z SH ZH CH JH HH".split(), "M N NG".split())
_KIND = {phone: str(next((i for i, k in enumerate(_KINDS) if phone in k), 9)) for phone in PHONES}
# The language model was counted on the open web; a demonstration should not say these.
_AVOIDED = (
    "fuck shit bitch ass damn hell dick cock piss sex rape nigg fag whore slut crap bastard porn"
).split()


def _code(phones: list[str]) -> str:
    """Two characters a phone, its kind and itself, so that a change within a kind costs half."""
    return "".join(_KIND[phone] + chr(65 + PHONES.index(phone)) for phone in phones)


@cache
def _vocabulary() -> tuple[list[str], list[str]]:
    plain = (
        w for w in cmudict() if w.isalpha() and len(w) > 1 and not w.startswith(tuple(_AVOIDED))
    )
    words = sorted(plain, key=lambda word: -word_log_prob([word]))[:_COMMON]
    return words, [_code(pronounce(word)) for word in words]


def similar_word(word: str, random: np.random.Generator) -> str:
    """One of the nearest common words that is pronounced differently."""
    words, codes = _vocabulary()
    distances = cdist([_code(pronounce(word))], codes, scorer=Levenshtein.distance)[0]
    nearest = [i for i in np.argsort(distances, kind="stable")[:20] if distances[i] > 0]
    return words[nearest[random.integers(4)]]
