"""English words: how likely they are, and their phonemes from CMUdict or eSpeak NG's rules."""

import math
import re
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

VOWELS = tuple("AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW".split())
PHONES = VOWELS + tuple("B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH".split())
_ONSET = re.compile(
    r"(?!NG)\w+|(S )?[PK] [LRY]|(S )?[TK] [RW]|[BGF] [LR]|(D|TH|SH) R|[DG] W|[BFMV] Y|S [PTKMNLW]"
)
# Said alone these words take their strong form, which they rarely have in a sentence.
_WEAK = {"a": "ɐ", "an": "ɐn", "to": "tə"}
_FROM_IPA = dict(
    pair.split("=")
    for pair in """aɪ=AY aʊ=AW eɪ=EY oʊ=OW ɔɪ=OY tʃ=CH dʒ=JH ɑ=AA a=AA æ=AE ʌ=AH ə=AH ɐ=AH ɔ=AO o=AO
    ɛ=EH e=EH ɚ=ER ɜ=ER ɪ=IH ᵻ=IH i=IY ʊ=UH u=UW b=B d=D ð=DH f=F ɡ=G h=HH k=K x=K l=L ɬ=L m=M n=N
    ŋ=NG p=P ɹ=R r=R s=S ʃ=SH t=T ɾ=T ʔ=T θ=TH v=V w=W j=Y z=Z ʒ=ZH""".split()
)


def sphinx_models() -> Path:
    """The folder of pocketsphinx's English models, found without importing it."""
    spec = find_spec("pocketsphinx")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / "model" / "en-us"


@cache
def _trigrams() -> Any:
    from pocketsphinx import Config, LogMath, NGramModel

    return NGramModel(Config(loglevel="FATAL"), LogMath(), str(sphinx_models() / "en-us.lm.bin"))


def word_log_prob(words: Sequence[str]) -> float:
    """Of the last word, given up to two before it. Minus infinity for an unknown word."""
    log_prob = _trigrams().prob(list(words)[::-1]) * math.log(1.0001)  # pocketsphinx's base
    return log_prob if log_prob > -100 else -math.inf


def sentence_ipa(word: str, accent: str) -> str:
    """A word as it is said among others."""
    return _WEAK.get(word) or ipa(word, accent)


@cache
def cmudict() -> dict[str, str]:
    lines = (sphinx_models() / "cmudict-en-us.dict").read_text(encoding="utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines)


@cache
def _espeak() -> Any:
    from piper_tts.phonemize_espeak import EspeakPhonemizer

    return EspeakPhonemizer()


@cache
def ipa(word: str, accent: str = "en-us") -> str:
    from piper_tts.phonemize_espeak import ESPEAK_LOCK

    with ESPEAK_LOCK:
        sentences = _espeak().phonemize(accent, word)
    return "".join(symbol for sentence in sentences for symbol in sentence).replace(" ", "")


def pronounce(word: str) -> list[str]:
    """The phonemes of one spoken word, as `data.text` gives it."""
    if word in cmudict():
        return cmudict()[word].split()
    symbols = re.findall("|".join(_FROM_IPA), ipa(word).replace("ɹɹ", "ɹ").replace("n̩", "ən"))
    return [_FROM_IPA[symbol] for symbol in symbols]


def syllables(phones: list[str]) -> list[range]:
    """One for each vowel. Consonants between two go to the later one, as far as English allows."""
    vowels = [index for index, phone in enumerate(phones) if phone in VOWELS]
    starts = [0]
    for previous, vowel in pairwise(vowels):
        onsets = (
            i for i in range(previous + 1, vowel) if _ONSET.fullmatch(" ".join(phones[i:vowel]))
        )
        starts.append(next(onsets, vowel))
    return [range(start, end) for start, end in pairwise([*starts, len(phones)]) if end > start]


def phone_ids(words: list[str]) -> list[int]:
    """Indices into PHONES, counted from 1 so that 0 is free for CTC's blank."""
    return [PHONES.index(phone) + 1 for word in words for phone in pronounce(word)]
