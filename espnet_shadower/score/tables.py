"""The results of every system in an experiment folder, in the layout of the paper's tables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

from espnet_shadower.data.files import read_json, read_jsonl, write_text
from espnet_shadower.score.statistics import Records, interval, paired_p

_ORDER = ["ppg_vc", "ppg_vc_learner", "vtn", "aas_vc"]
_CONTENT = {"CER": "cer", "WER": "wer", "S1-CER": "s1_cer", "S1-WER": "s1_wer"}
_ACOUSTIC = {
    "MCD": "mcd", "F0RMSE": "f0_rmse", "F0CORR": "f0_corr", "DURR": "durr",
    "Standard MCD": "mcd_standard",
}  # fmt: skip
_DEPARTURES = {name: f"departure_{name.lower()}" for name in ("Precision", "Recall", "F1")}
_DIGITS = {"mcd": 2, "mcd_standard": 2, "f0_corr": 3, "durr": 3} | dict.fromkeys(
    _DEPARTURES.values(), 2
)
_LATEX = {"\\": r"\textbackslash{}", "~": r"\~{}", "^": r"\^{}"}


@dataclass
class Result:
    tag: str
    summary: dict[str, Any]
    records: Records

    def cell(self, metric: str, prefix: str) -> str:
        key, digits = prefix + metric, _DIGITS.get(metric, 1)
        if self.summary.get(key) is None:
            return "-"
        low, high = interval(self.records, key)
        return f"{self.summary[key]:.{digits}f} [{low:.{digits}f}, {high:.{digits}f}]"

    def field(self, name: str) -> str:
        return str(self.summary.get(name, "-"))


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]

    def markdown(self) -> str:
        rows = [self.header, ["---"] * len(self.header), *self.rows]
        lines = (" | ".join(re.sub(r"([|<*\\])", r"\\\1", cell) for cell in row) for row in rows)
        return f"## {self.title}\n\n" + "".join(f"| {line} |\n" for line in lines)

    def latex(self, notes: str) -> str:
        def escape(text: str) -> str:
            return re.sub(r"[\\&%$#_{}~^]", lambda m: _LATEX.get(m[0], "\\" + m[0]), text)

        head, *body = (" & ".join(map(escape, row)) + r" \\" for row in [self.header, *self.rows])
        return "\n".join([
            r"\begin{table*}\centering\scriptsize",
            rf"\caption{{{escape(self.title.split(': ')[-1] + '. ' + notes)}}}",
            rf"\begin{{tabular}}{{{'l' * len(self.header)}}}", r"\hline", head, r"\hline", *body,
            r"\hline", r"\end{tabular}", r"\end{table*}", "",
        ])  # fmt: skip


def _metrics_table(
    title: str, results: Sequence[Result], metrics: dict[str, str], prefix: str = ""
) -> Table:
    # By their labels, because systems share the row of the unconverted readings.
    rows: dict[tuple[str, ...], list[str]] = {}
    for result in results:
        tested = (result.field("input"), result.field("ref"))
        unconverted = [result.cell(metric, f"{prefix}source_") for metric in metrics.values()]
        rows["", "original", "-", "-", *tested] = unconverted
        labels = (result.tag, *(result.field(name) for name in ("system", "src", "tgt")), *tested)
        rows[labels] = [result.cell(metric, prefix) for metric in metrics.values()]
    header = ["Tag", "Model", "Source", "Target", "Test set", "Reference", *metrics]
    ordered = sorted(rows, key=lambda labels: labels[1] != "original")
    return Table(title, header, [[*labels, *rows[labels]] for labels in ordered])


def _tables(results: Sequence[Result]) -> list[Table]:
    tables = [
        _metrics_table("Table 1: content", results, _CONTENT),
        _metrics_table("Table 2: acoustic similarity", results, _ACOUSTIC),
        _metrics_table("Departures from the script, against the reference's", results, _DEPARTURES),
    ]
    if second := [result for result in results if "second_recogniser" in result.summary]:
        title = f"Table 1 under {second[0].field('second_recogniser')}"
        tables.insert(1, _metrics_table(title, second, _CONTENT, "second_"))
    pairs = [
        [a.tag, b.tag, *(_compared(a, b, metric) for metric in ("s1_wer", "mcd"))]
        for a, b in combinations(results, 2)
        if all(a.field(name) == b.field(name) for name in ("input", "ref"))
    ]
    if pairs:
        tables.append(Table("Paired tests", ["A", "B", "S1-WER, A - B", "MCD, A - B"], pairs))
    capped = [
        [r.tag, r.field("capped"), r.field("utterances")]
        for r in results
        if r.summary.get("capped")
    ]
    if capped:
        tables.append(
            Table("Outputs that did not end by themselves", ["Tag", "Capped", "Utterances"], capped)
        )
    return tables


def _compared(first: Result, second: Result, metric: str) -> str:
    if first.summary.get(metric) is None or second.summary.get(metric) is None:
        return "-"
    gap = first.summary[metric] - second.summary[metric]
    return f"{gap:+.2f} (p = {paired_p(first.records, second.records, metric):.3f})"


def write_tables(experiments: Path, set_name: str = "eval") -> list[Table]:
    """Write RESULTS.md and RESULTS.tex. Systems that were scored differently stand apart."""
    groups: dict[str, list[Result]] = {}
    for path in sorted(experiments.glob(f"*/{set_name}/results.json")):
        result = Result(
            path.parent.parent.name, read_json(path), read_jsonl(path.with_name("scores.jsonl"))
        )
        notes = [
            f"{result.field('utterances')} utterances of {set_name}, recognised by "
            f"{result.field('recogniser')}.",
            "The shadower is simulated." * bool(result.summary.get("simulated")),
            "These systems were given the script." * bool(result.summary.get("uses_script")),
            result.summary.get("note", ""),
            "Brackets hold 95% bootstrap intervals.",
        ]
        groups.setdefault(" ".join(filter(None, notes)), []).append(result)
    markdown, latex, written = [], [], []
    for note, results in groups.items():
        rank = {name: index for index, name in enumerate(_ORDER)}
        tables = _tables(sorted(results, key=lambda r: rank.get(r.field("system"), len(rank))))
        markdown += [f"# Results\n\n{note}\n", *(table.markdown() for table in tables)]
        latex += [table.latex(note) for table in tables]
        written += tables
    suffix = "" if set_name == "eval" else f"_{set_name}"
    write_text(experiments / f"RESULTS{suffix}.md", "\n".join(markdown))
    write_text(experiments / f"RESULTS{suffix}.tex", "\n".join(latex))
    return written
