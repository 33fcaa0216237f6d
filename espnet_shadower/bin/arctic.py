"""List CMU ARCTIC speakers as the roles of train, dev and eval."""

from pathlib import Path

from espnet_shadower.bin.common import parser_for
from espnet_shadower.corpus.arctic import write_arctic


def main(argv: list[str]) -> None:
    parser = parser_for("arctic", __doc__)
    parser.add_argument("corpus", type=Path, help="holds cmu_us_<speaker>_arctic/")
    parser.add_argument("--speakers", nargs="+", required=True)
    parser.add_argument(
        "--sizes", nargs=3, type=int, required=True, metavar=("TRAIN", "DEV", "EVAL")
    )
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args(argv)
    sizes = dict(zip(("train", "dev", "eval"), args.sizes, strict=True))
    write_arctic(args.corpus, args.speakers, sizes, args.out)
