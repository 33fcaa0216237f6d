"""Sentences for generated learners to read: from a user's file, or from a small grammar."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np
import yaml

from espnet_shadower.data.errors import InputError
from espnet_shadower.data.files import read_text
from espnet_shadower.data.text import spoken_words

_WORDS = range(4, 13)


def distinct_sentences(
    count: int, source: Path | None, seed: int, taken: Collection[str] = ()
) -> list[str]:
    """`count` sentences that, as spoken, differ from each other and from those in `taken`."""
    random = np.random.default_rng(seed)
    seen = {tuple(spoken_words(sentence)) for sentence in taken}
    chosen: list[str] = []
    for sentence in _from_file(source, random) if source else _from_grammar(random):
        words = tuple(spoken_words(sentence))
        if len(chosen) == count:
            break
        if len(words) in _WORDS and words not in seen:
            seen.add(words)
            chosen.append(sentence)
    if len(chosen) < count:
        raise InputError(
            f"{source}: {count} distinct sentences of {_WORDS[0]} to {_WORDS[-1]} words are "
            f"needed, and it has {len(chosen)}"
        )
    return chosen


def _from_file(source: Path, random: np.random.Generator) -> Iterator[str]:
    lines = [" ".join(line.split()) for line in read_text(source).splitlines() if line.strip()]
    return (lines[index] for index in random.permutation(len(lines)))


def _from_grammar(random: np.random.Generator) -> Iterator[str]:
    rules = yaml.safe_load(read_text(Path(__file__).with_name("grammar.yaml")))
    choices = {name: [choice.strip() for choice in rule.split(",")] for name, rule in rules.items()}

    def expand(name: str) -> str:
        choice = choices[name][random.integers(len(choices[name]))]
        return re.sub(r"<(\w+)>", lambda match: expand(match[1]), choice)

    while True:
        sentence = re.sub(r"\ba (?=[aeiou])", "an ", expand("sentence"))
        yield sentence[0].upper() + sentence[1:]
