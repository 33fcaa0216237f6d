"""The HTML of feedback: a card for each reading, on the report and on the practice page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2

from espnet_shadower.data.words import WordResult
from espnet_shadower.feedback.shadower import Feedback, Times

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True
)


@dataclass
class Card:
    title: str
    error: str = ""
    words: list[WordResult] = field(default_factory=list)
    times: Times = field(default_factory=list)
    heard: str = ""
    learner_audio: str = ""  # a relative link, or a data URI
    shadower_audio: str = ""

    @classmethod
    def of(cls, title: str, result: Feedback, learner_audio: str, shadower_audio: str) -> "Card":
        return cls(
            title, "", result.words, result.times, result.heard, learner_audio, shadower_audio
        )


def render(cards: Sequence[Card], tables: Mapping[str, list[list[Any]]]) -> str:
    return _TEMPLATES.get_template("page.html").render(cards=cards, tables=tables)


def render_cards(cards: Sequence[Card]) -> str:
    return _TEMPLATES.get_template("cards.html").render(cards=cards)


def render_head() -> str:
    """The style and the script that cards need."""
    return _TEMPLATES.get_template("head.html").render()
