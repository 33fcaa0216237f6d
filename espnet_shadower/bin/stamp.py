"""Print "todo" after preparing FOLDER for work on these inputs, or "done" if it is up to date."""

import argparse
from itertools import pairwise
from pathlib import Path

from espnet_shadower.bin.common import parser_for
from espnet_shadower.data import stamp
from espnet_shadower.data.config import read_config, section
from espnet_shadower.data.errors import map_all


def main(argv: list[str]) -> None:
    parser = parser_for("stamp", __doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--finish", nargs="*", metavar="PATTERN", help="instead, record the outputs"
    )
    parser.add_argument("--on_change", choices=["delete", "backup", "keep"], default="delete")
    for name, meaning in ("path", "a file or folder"), ("audio", "the sound of a Kaldi directory"):
        parser.add_argument(
            f"--{name}", action="extend", nargs="*", default=[], type=Path, help=meaning
        )
    parser.add_argument(
        "--config", nargs=2, action="append", default=[], metavar=("YAML", "SECTION")
    )
    parser.add_argument(
        "--settings",
        nargs=argparse.REMAINDER,
        help="any words, to the end of the line; a path counts by its content",
    )
    args = parser.parse_args(argv)
    if args.finish is not None:
        return stamp.finish(args.folder, args.finish)
    inputs = [
        [
            _recordings(Path(path))
            for option, path in pairwise(args.settings or ())
            if option == "--table"
        ],
        stamp.with_files(args.settings),
        map_all(stamp.path_hash, args.path),
        map_all(stamp.audio_hash, args.audio),
        [stamp.with_files(section(read_config(Path(path)), name)) for path, name in args.config],
    ]
    print("todo" if stamp.begin(args.folder, inputs, args.on_change) else "done")


def _recordings(table: Path) -> list[str | None]:
    """A table stands for the recordings that it names as well."""
    from espnet_shadower.corpus.manifest import ROLES, read_rows

    paths = [row.path(role) for row in read_rows(table) for role in ROLES]
    return [stamp.file_hash(path) if path.is_file() else None for path in paths]
