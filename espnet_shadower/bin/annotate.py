"""Find the shadower's breakdowns by PPG-DTW. Writes OUT/words.jsonl, TextGrids and plots."""

from pathlib import Path

from espnet_shadower.bin.common import add_config, each, parser_for, report_words, share
from espnet_shadower.data.config import read_config


def main(argv: list[str]) -> int:
    parser = parser_for("annotate", __doc__, heavy=True)
    parser.add_argument("data", type=Path, help="a set with the roles l2r, s1 and ss")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument(
        "--threshold", type=share, help="the breakdown from which a word is unclear (default: 0.5)"
    )
    add_config(parser, "annotation_conf")
    parser.add_argument("--words_only", action="store_true", help="no TextGrids and no plots")
    parser.add_argument(
        "--features", type=Path, help="stage 2's PPG to reuse, such as dump/ppg/dev"
    )
    parser.add_argument(
        "--keep_going", action="store_true", help="exit with 0 though a triplet failed"
    )
    args = parser.parse_args(argv)

    from espnet_shadower.corpus.annotator import Annotator
    from espnet_shadower.registry import configured

    settings = read_config(args.config).get("annotation_conf") or {}
    if args.threshold is not None:
        settings["threshold"] = args.threshold
    annotator = configured(
        Annotator,
        "annotation_conf",
        settings,
        args.data,
        args.out,
        args.device,
        args.words_only,
        args.features,
    )
    records = each(annotator, annotator.ids, args.shard, "triplets")
    return 0 if args.shard else int(not report_words(args.out, records) and not args.keep_going)
