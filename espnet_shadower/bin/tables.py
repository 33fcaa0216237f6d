"""Write RESULTS.md and RESULTS.tex for every scored system in an experiment folder."""

from pathlib import Path

from espnet_shadower.bin.common import parser_for
from espnet_shadower.score.tables import write_tables


def main(argv: list[str]) -> None:
    parser = parser_for("tables", __doc__)
    parser.add_argument("experiments", type=Path, help="such as exp")
    parser.add_argument("--set", default="eval")
    args = parser.parse_args(argv)
    for table in write_tables(args.experiments, args.set):
        if table.title.startswith("Table 1"):
            print(table.markdown())
