"""Score any system's output against a set. Writes OUT/results.json and a page to listen to."""

from pathlib import Path

from espnet_shadower.bin.common import add_config, each, parser_for
from espnet_shadower.data.config import override, read_config


def main(argv: list[str]) -> None:
    parser = parser_for("score", __doc__, heavy=True)
    parser.add_argument("wav_dir", type=Path, help="a folder of <id>.wav files")
    parser.add_argument("--data", type=Path, required=True, help="the set, such as data/eval")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--src", default="l2r", help="the role that was converted (default: l2r)")
    parser.add_argument("--ref", default="s1", help="the role to compare with (default: s1)")
    parser.add_argument(
        "--recogniser", help="a CTC or Whisper model (default: facebook/wav2vec2-base-960h)"
    )
    add_config(parser, "scorer and scorer_conf")
    parser.add_argument(
        "--cache", type=Path, help="shares transcripts between systems (default: OUT/cache)"
    )
    parser.add_argument(
        "--info", nargs="*", default=[], metavar="KEY=VALUE", help="added to the results"
    )
    args = parser.parse_args(argv)

    from espnet_shadower.data.memo import Memo
    from espnet_shadower.data.stamp import with_files
    from espnet_shadower.registry import scorer_choices
    from espnet_shadower.score.evaluate import Evaluation

    config = read_config(args.config)
    if args.recogniser:
        config["scorer_conf"] = (config.get("scorer_conf") or {}) | {"recogniser": args.recogniser}
    evaluation = Evaluation(args.wav_dir, args.data, args.src, args.ref)
    memo = Memo(args.cache or args.out / "cache")
    scorer = scorer_choices.build(config, memo, args.device)
    settings = with_files(list(scorer_choices.chosen(config)))
    records = each(
        lambda id: evaluation.score(id, scorer, memo, settings),
        evaluation.ids,
        args.shard,
        "utterances",
    )
    if not args.shard:
        summary = evaluation.write(args.out, records, scorer, override({}, args.info))
        for prefix, label in ("source_", "unconverted"), ("", "output"):
            figures = ((name, summary.get(prefix + name)) for name in ("wer", "s1_wer", "mcd"))
            print(f"{label:>11}:", "  ".join(f"{n} {x:.1f}" for n, x in figures if x is not None))
        if summary["simulated"]:
            print("The shadower is simulated.", summary.get("note", ""))
