"""Pair the features of one set for training."""

from pathlib import Path

from espnet_shadower.bin.common import parser_for
from espnet_shadower.corpus.examples import write_examples


def main(argv: list[str]) -> None:
    parser = parser_for("examples", __doc__)
    parser.add_argument("data", type=Path, help="the set, such as data/train")
    parser.add_argument("--source", nargs="+", type=Path, required=True, help="feature folders")
    parser.add_argument("--target", nargs="+", type=Path, required=True, help="one for each source")
    parser.add_argument(
        "--annotation", type=Path, help="from `shadower annotate`, for the PPG-DTW loss"
    )
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args(argv)
    write_examples(args.data, args.source, args.target, args.annotation, args.out)
