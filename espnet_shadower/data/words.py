"""Word results: the records of words.jsonl, and Praat TextGrids."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from praatio.textgrid import IntervalTier, Textgrid

from espnet_shadower.data.files import atomic

type Interval = tuple[float, float, str]


@dataclass
class WordResult:
    word: str  # as written
    start: float | None  # seconds in the learner's recording; None for an omitted word
    end: float | None
    breakdown: float  # 0 to 1
    label: str  # clear, unclear or omitted

    @classmethod
    def judged(
        cls, word: str, span: tuple[float, float] | None, breakdown: float, threshold: float
    ) -> "WordResult":
        if span is None:
            return cls(word, None, None, 1.0, "omitted")
        breakdown = round(float(breakdown), 4)
        return cls(word, *span, breakdown, "unclear" if breakdown >= threshold else "clear")


def error_record(id: str, error: Exception) -> dict[str, Any]:
    return {"id": id, "status": "error", "message": str(error).removeprefix(f"{id}: ")}


def word_tiers(words: Iterable[WordResult]) -> dict[str, list[Interval]]:
    spoken = [(w.start, w.end, w) for w in words if w.start is not None and w.end is not None]
    return {
        "words": [(start, end, w.word) for start, end, w in spoken],
        "word breakdown": [
            (start, end, f"{w.breakdown:.2f} {w.label}") for start, end, w in spoken
        ],
    }


def write_textgrid(path: Path, seconds: float, tiers: Mapping[str, list[Interval]]) -> None:
    grid = Textgrid(0, seconds)
    for name, intervals in tiers.items():
        grid.addTier(IntervalTier(name, [i for i in intervals if i[1] > i[0]], 0, seconds))
    with atomic(path) as scratch:
        grid.save(str(scratch), "long_textgrid", includeBlankSpaces=True)
