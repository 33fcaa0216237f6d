"""Make triplets with the simulated shadower, for generated learners, speechocean762's, or both."""

from pathlib import Path

from espnet_shadower.bin.common import each, parser_for
from espnet_shadower.data.errors import InputError
from espnet_shadower.data.files import write_text


def _size(text: str) -> tuple[str, int]:
    name, count = text.split("=")
    if int(count) < 0:
        raise ValueError(text)
    return name, int(count)


def main(argv: list[str]) -> None:
    parser = parser_for("simulate", __doc__, heavy=True)
    parser.add_argument("--out", type=Path, required=True, help="gets takes/ and <set>/<role>/")
    parser.add_argument("--generate", nargs="*", type=_size, default=[], metavar="SET=N")
    parser.add_argument("--sentences", type=Path, help="one a line (default: a built-in grammar)")
    parser.add_argument("--speechocean762", type=Path, metavar="DIR")
    parser.add_argument(
        "--limit",
        nargs="*",
        type=_size,
        default=[],
        metavar="SET=N",
        help="of real readings; 0 is all",
    )
    parser.add_argument(
        "--voices", nargs="+", required=True, help="Piper voices that learners take in turn"
    )
    parser.add_argument(
        "--shadowers", nargs="+", required=True, help="a Piper voice for each shadower"
    )
    args = parser.parse_args(argv)

    from espnet_shadower.simulate import speechocean, triplets

    readings, note = [], "The learners are generated."
    if args.speechocean762:
        readings = speechocean.read_corpus(args.speechocean762)
        note = speechocean.describe_eval(readings)
        readings = speechocean.split(readings, dict(args.limit))
    taken = [reading.script for reading in readings]
    readings += triplets.generated_readings(dict(args.generate), args.voices, args.sentences, taken)
    if not readings:
        raise InputError("there is nothing to simulate; give --generate or --speechocean762")
    takes = args.out / "takes"
    each(
        lambda r: triplets.simulate(r, takes, args.shadowers, args.device),
        readings,
        args.shard,
        "triplets",
    )
    if not args.shard:
        triplets.write_sets(readings, takes, args.shadowers, args.out)
        write_text(args.out / "eval" / "note.txt", note + "\n")
