"""Shadow learners' recordings, and mark the words that would not get through.

Writes OUT/index.html, words.jsonl, the audio and TextGrids.
"""

from pathlib import Path

from espnet_shadower.bin.common import add_model, each, parser_for, report_words
from espnet_shadower.feedback.requests import from_files, from_table


def main(argv: list[str]) -> int:
    parser = parser_for("feedback", __doc__)
    parser.add_argument("audio", nargs="*", type=Path, help="recordings in any common format")
    parser.add_argument(
        "--script", help="what was read; without it, only what was heard is reported"
    )
    parser.add_argument(
        "--table",
        type=Path,
        help="a class: CSV, TSV or xlsx with audio, script, and optionally id and learner",
    )
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--channel", type=int, help="1 is left, 2 right (default: the mean)")
    parser.add_argument("--shadower", help="which one, for a model of several")
    add_model(parser)
    args = parser.parse_intermixed_args(argv)
    if bool(args.audio) == bool(args.table) or (args.table and args.script):
        parser.error("give either recordings, with --script if there is one, or --table")
    requests = from_table(args.table) if args.table else from_files(args.audio, args.script)

    from espnet_shadower.feedback.report import Report
    from espnet_shadower.feedback.shadower import Shadower

    report = Report(args.out, requests)
    shadower = Shadower.from_pretrained(args.model, args.device, args.threshold)
    entries = each(
        lambda request: report.add(shadower, request, channel=args.channel, shadower=args.shadower),
        requests, None, "recordings",
    )  # fmt: skip
    report.finish(entries, for_class=bool(args.table))
    return int(not report_words(args.out, [entry.record for entry in entries]))
