"""Turn recordings and a table of scripts into Kaldi directories of sentence triplets.

The table (CSV, TSV or xlsx) has the columns learner, script, l2r, s1 and ss, and optionally id,
shadower and set. Paths are relative to it.
"""

import sys
from pathlib import Path

from espnet_shadower.bin.common import add_device, each, parser_for
from espnet_shadower.data.errors import raise_all


def main(argv: list[str]) -> None:
    parser = parser_for("import", __doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="gets <set>/<role>/ and audio/")
    for role in ("l2r", "s1", "ss"):
        parser.add_argument(
            f"--{role}_channel",
            type=int,
            metavar="N",
            help="1 is left, 2 right (default: the mean)",
        )
    add_device(parser)
    args = parser.parse_args(argv)

    from espnet_shadower.corpus.importer import Import
    from espnet_shadower.corpus.manifest import ROLES, read_manifest

    triplets, problems = read_manifest(args.table)
    with Import(
        triplets, args.out, {role: getattr(args, f"{role}_channel") for role in ROLES}
    ) as job:
        raise_all(
            problems
            + [p for found in each(job.convert, triplets, None, "rows checked") for p in found]
        )
        report = job.publish(
            each(lambda triplet: job.cut(triplet, args.device), triplets, None, "rows cut")
        )
    for line in report["skipped"]:
        print(f"not cut: {line}", file=sys.stderr)
    for name, made in report["sets"].items():
        print(
            f"{name}: {made['learners']} learners, {made['triplets']} triplets, "
            f"{made['hours']} hours, mean length {made['mean_seconds']} s"
        )
    print(f"{len(report['skipped'])} sentences could not be cut")
