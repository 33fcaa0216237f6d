"""The folder that `shadower feedback` writes."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from espnet_shadower.data.audio import RATE, write_audio
from espnet_shadower.data.errors import InputError, raise_all
from espnet_shadower.data.files import atomic, write_text
from espnet_shadower.data.words import error_record, word_tiers, write_textgrid
from espnet_shadower.feedback.page import Card, render
from espnet_shadower.feedback.requests import Request
from espnet_shadower.feedback.shadower import Shadower

_MOST_LOST = 15


@dataclass
class Entry:
    request: Request
    record: dict[str, Any]  # the line of words.jsonl
    card: Card


class Report:
    def __init__(self, out: Path, requests: Sequence[Request]) -> None:
        self.out = out
        outputs = {path.resolve() for request in requests for path in self._files(request.id)}
        raise_all([
            f"{request.audio} would be overwritten by the results; choose another --out"
            for request in requests if request.audio and request.audio.resolve() in outputs
        ])  # fmt: skip

    def _files(self, id: str) -> list[Path]:
        names = f"wav/{id}.wav", f"learner/{id}.wav", f"textgrid/{id}.TextGrid"
        return [self.out / name for name in names]

    def add(self, shadower: Shadower, request: Request, /, **options: Any) -> Entry:
        voice, learner, grid = files = self._files(request.id)
        for path in files:
            path.unlink(missing_ok=True)
        title = " · ".join(filter(None, [request.learner, request.id]))
        try:
            if request.audio is None:
                raise InputError("the audio cell is empty")
            result = shadower(request.audio, request.script, **options)
        except InputError as error:
            record = error_record(request.id, error)
            return Entry(request, record, Card(title, error=record["message"]))
        write_audio(voice, result.audio)
        write_audio(learner, result.recording)
        if result.words:
            write_textgrid(grid, len(result.recording) / RATE, word_tiers(result.words))
        links = [path.relative_to(self.out).as_posix() for path in (learner, voice)]
        record = {
            "id": request.id, "status": "ok", "heard": result.heard, "shadowing": links[1],
            "guided": result.guided, "words": [asdict(word) for word in result.words],
        }  # fmt: skip
        if request.learner:
            record["learner"] = request.learner
        return Entry(request, record, Card.of(title, result, *links))

    def finish(self, entries: Sequence[Entry], for_class: bool) -> None:
        tables = {}
        if for_class:
            learners, lost = _by_learner(entries), _lost_words(entries)
            _write_csv(self.out / "learners.csv", learners)
            _write_csv(self.out / "lost_words.csv", lost)
            tables = {
                "By learner": learners,
                "The words that the class lost most": lost[: _MOST_LOST + 1],
            }
        write_text(self.out / "index.html", render([entry.card for entry in entries], tables))


def _plain(word: str) -> str:
    return re.sub(r"^[^\w$€£¥]+|[^\w%]+$", "", word).lower()


def _by_learner(entries: Sequence[Entry]) -> list[list[Any]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.request.learner or entry.request.id].append(entry.record)
    rows: list[list[Any]] = [
        [
            "learner",
            "recordings",
            "not usable",
            "words",
            "unclear",
            "omitted",
            "% clear",
            "words to practise",
        ]
    ]
    for learner, records in groups.items():
        words = [word for record in records for word in record.get("words", ())]
        labels = Counter(word["label"] for word in words)
        worst = sorted((w for w in words if w["label"] == "unclear"), key=lambda w: -w["breakdown"])
        rows.append(
            [
                learner,
                len(records),
                sum(record["status"] == "error" for record in records),
                len(words),
                labels["unclear"],
                labels["omitted"],
                round(100 * labels["clear"] / len(words)) if words else "",
                ", ".join(list(dict.fromkeys(_plain(word["word"]) for word in worst))[:5]),
            ]
        )
    return rows


def _lost_words(entries: Sequence[Entry]) -> list[list[Any]]:
    read: Counter[str] = Counter()
    lost = defaultdict(list)
    for entry in entries:
        for word in entry.record.get("words", ()):
            read[_plain(word["word"])] += 1
            if word["label"] != "clear":
                lost[_plain(word["word"])].append(entry.request.learner or entry.request.id)
    # Weighed by the share lost, or "the" would head every list by being common.
    order = sorted(lost, key=lambda word: (-(len(lost[word]) ** 2) / read[word], word))
    rows = [[word, len(lost[word]), read[word], len(set(lost[word]))] for word in order]
    return [["word", "times lost", "times in a script", "learners"], *rows]


def _write_csv(path: Path, rows: list[list[Any]]) -> None:
    """With a BOM, which Excel needs. An apostrophe keeps a spreadsheet from running a cell."""
    with atomic(path) as scratch, open(scratch, "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(
            [f"'{cell}" if str(cell).startswith(tuple("=+-@")) else cell for cell in row]
            for row in rows
        )
