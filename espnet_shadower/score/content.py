"""What was said: error rates, and the words where a take departs from the script."""

import jiwer

from espnet_shadower.data.text import spoken_words

type Ratio = tuple[float, float]  # numerator and denominator, to be pooled over a set


def normalise(text: str) -> str:
    return " ".join(spoken_words(text))


def error_rates(reference: str, hypothesis: str) -> dict[str, Ratio]:
    """WER and CER in percent. Against an empty reference, all of the hypothesis is inserted."""
    rates = {}
    for name, process in ("wer", jiwer.process_words), ("cer", jiwer.process_characters):
        counts = process(reference, hypothesis)
        wrong = counts.substitutions + counts.deletions
        rates[name] = (100.0 * (wrong + counts.insertions), float(wrong + counts.hits))
    return rates


def departures(script: str, heard: str) -> set[int]:
    """The positions of the script's words that were replaced or left out."""
    return {
        position
        for chunk in jiwer.process_words(script, heard).alignments[0]
        if chunk.type in ("substitute", "delete")
        for position in range(chunk.ref_start_idx, chunk.ref_end_idx)
    }


def agreement(found: set[int], true: set[int]) -> dict[str, Ratio]:
    """Precision, recall and F1, from 0 to 1."""
    hits = len(found & true)
    return {
        "precision": (hits, len(found)),
        "recall": (hits, len(true)),
        "f1": (2 * hits, len(found) + len(true)),
    }
