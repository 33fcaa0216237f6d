"""Scoring a folder of outputs against a set."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from espnet_shadower.data.errors import InputError, raise_all
from espnet_shadower.data.files import read_text, write_json, write_jsonl
from espnet_shadower.data.kaldi import Utterance, read_dir, read_map, read_roles, roles_of
from espnet_shadower.data.memo import Memo
from espnet_shadower.score.page import ROWS, Take, write_page
from espnet_shadower.score.scorer import AbsScorer
from espnet_shadower.score.statistics import pooled


class Evaluation:
    """`outputs` holds `<id>.wav` files."""

    def __init__(self, outputs: Path, data: Path, src: str, ref: str) -> None:
        self.folder, self.data, self.src, self.ref = outputs, data, src, ref
        self.roles = read_roles(data, [src, ref])
        self.ids = list(self.roles)
        if not outputs.is_dir():
            raise InputError(f"{outputs}: no such folder")
        files = {p.stem: p for p in sorted(outputs.iterdir()) if p.suffix.lower() == ".wav"}
        self.outputs = {id: Utterance(id, str(path), "", "") for id, path in files.items()}
        raise_all(
            [f"{outputs / id}.wav: no such file" for id in self.ids if id not in self.outputs]
        )

    def score(self, id: str, scorer: AbsScorer, memo: Memo, settings: object) -> dict[str, Any]:
        source, reference = self.roles[id][self.src], self.roles[id][self.ref]
        # Silence is a poor output or a poor shadowing, and is scored as such.
        waves = [take.read(allow_silent=True) for take in (self.outputs[id], source, reference)]
        scores = memo.value(
            lambda: asdict(scorer(source.text, *waves)), source.text, waves, settings
        )
        return {"id": id, "script": source.text, **scores}

    def write(
        self, out: Path, records: list[dict[str, Any]], scorer: AbsScorer, info: dict[str, Any]
    ) -> dict[str, Any]:
        """Write scores.jsonl, the listening page, and last of all results.json."""
        summary = info | {"input": self.src, "ref": self.ref, **scorer.describe()}
        summary |= {"simulated": (self.data / "planted.jsonl").exists(), "utterances": len(records)}
        if (self.data / "note.txt").exists():
            summary["note"] = read_text(self.data / "note.txt").strip()
        if (self.folder / "capped").exists():
            summary["capped"] = sum(
                flag == "1" for flag in read_map(self.folder / "capped").values()
            )
        summary |= pooled(records)

        others = {
            role: read_dir(self.data / role)
            for role in roles_of(self.data)
            if role == "ss" and role not in (self.src, self.ref)
        }
        rows = []
        for record in records[:: -(-len(records) // ROWS)]:
            id = record["id"]
            takes = self.roles[id] | {
                role: by_id[id] for role, by_id in others.items() if id in by_id
            }
            waves = {
                name: t.read(allow_silent=True)
                for name, t in (takes | {"output": self.outputs[id]}).items()
            }
            rows.append(
                (id, record["script"], [Take(n, w, scorer.hear(w)) for n, w in waves.items()])
            )
        write_page(out, summary, rows)
        write_jsonl(out / "scores.jsonl", records)
        write_json(out / "results.json", summary)
        return summary
