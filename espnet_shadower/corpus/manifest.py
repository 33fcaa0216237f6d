"""The table that `shadower import` reads, checked and given ids and sets."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from espnet_shadower.data.ids import safe_ids
from espnet_shadower.data.table import Row, read_table
from espnet_shadower.data.text import spoken_words

ROLES = ("l2r", "s1", "ss")
_HELD_OUT = {"eval": 0.1, "dev": 0.05}  # shares of the learners


@dataclass
class Triplet:
    row: Row
    id: str
    learner: str
    shadower: str | None
    set: str


def read_rows(table: Path) -> list[Row]:
    return read_table(table, ("learner", "script", *ROLES), ("id", "shadower", "set"))


def read_manifest(table: Path) -> tuple[list[Triplet], list[str]]:
    """The triplets, and every problem that shows without opening a recording."""
    rows, problems = read_rows(table), []
    filled = ["learner", "script", *(c for c in ("shadower", "set") if any(row[c] for row in rows))]
    # Kaldi needs ids to sort as their speakers do, which holds if no speaker has the separator.
    learners = safe_ids((row["learner"] for row in rows), keep=".")
    shadowers = safe_ids(row["shadower"] for row in rows)
    names = {row.number: row["id"] or row.path("l2r").stem for row in rows}
    ids, sets = safe_ids(names.values()), split_learners(sorted(learners.values()))
    several = len(shadowers) > 1
    triplets: dict[str, Triplet] = {}
    for row in rows:
        problems += [f"{row}: {column} is empty" for column in (*filled, *ROLES) if not row[column]]
        if row["script"] and not spoken_words(row["script"]):
            problems.append(f"{row}: the script holds no English word")
        learner, own, shadower = (
            learners[row["learner"]],
            ids[names[row.number]],
            shadowers[row["shadower"]],
        )
        id = (
            own if own.startswith(f"{learner}-") else f"{learner}-{own}"
        ) + f"-{shadower}" * several
        name = row["set"].lower() or sets[learner]
        if not re.fullmatch(r"\w[\w-]*", name) or name in ("audio", "log"):
            problems.append(f"{row}: '{row['set']}' cannot name a set; use train, dev or eval")
        if id in triplets:
            problems.append(
                f"{row}: its id, {id}, is also that of row {triplets[id].row.number}; give "
                f"each row its own id"
            )
            id += f"\0{row.number}"  # so that its recordings are still checked
        triplets[id] = Triplet(row, id, learner, shadower if several else None, name)
    return list(triplets.values()), problems


def split_learners(learners: list[str]) -> dict[str, str]:
    """A set for each learner, whatever their order. Train is filled first, then eval, then dev."""
    waiting = sorted(learners, key=lambda name: hashlib.sha1(name.encode()).digest())
    sets = {}
    for name, share in _HELD_OUT.items():
        for _ in range(min(len(waiting) - 1, max(1, round(share * len(learners))))):
            sets[waiting.pop()] = name
    return sets | dict.fromkeys(waiting, "train")
