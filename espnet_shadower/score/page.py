"""The listening page: each reading beside its shadowings and the system's output."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from espnet_shadower.data.audio import write_audio
from espnet_shadower.data.files import read_text, write_text
from espnet_shadower.score.content import departures, normalise

ROWS = 30


@dataclass
class Take:
    name: str
    wave: np.ndarray
    heard: str


def write_page(out: Path, summary: dict[str, Any], rows: list[tuple[str, str, list[Take]]]) -> None:
    """`rows` holds (id, script, takes). The audio is copied, so the folder can be passed on."""
    shown = []
    for row, (id, script, takes) in enumerate(rows):
        cells = []
        for column, take in enumerate(takes):
            audio = f"listen/{row}-{column}.wav"
            write_audio(out / audio, take.wave)
            wrong = departures(take.heard, normalise(script))
            words = [(word, index in wrong) for index, word in enumerate(take.heard.split())]
            cells.append({"name": take.name, "audio": audio, "words": words})
        shown.append({"id": id, "script": script, "takes": cells})
    template = jinja2.Template(read_text(Path(__file__).with_name("page.html")), autoescape=True)
    write_text(out / "index.html", template.render(summary=summary, rows=shown))
