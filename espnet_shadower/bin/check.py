"""Read every recording of some sets, and list all the problems at once."""

from pathlib import Path

from espnet_shadower.bin.common import each, parser_for
from espnet_shadower.data.audio import RATE
from espnet_shadower.data.errors import InputError, map_all
from espnet_shadower.data.kaldi import Utterance, read_roles

LONGEST_UTTERANCE = 60  # seconds; attention and alignment grow with the square of the length


def _seconds(utterance: Utterance) -> float:
    seconds = len(utterance.read()) / RATE
    if seconds > LONGEST_UTTERANCE:
        raise InputError(
            f"{utterance.id}: {seconds:.0f} s in {utterance.audio} is past the limit of "
            f"{LONGEST_UTTERANCE} s for training; `shadower import` cuts recordings into sentences"
        )
    return seconds


def main(argv: list[str]) -> None:
    parser = parser_for("check", __doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--roles", nargs="+", required=True)
    args = parser.parse_args(argv)
    sets = map_all(lambda folder: read_roles(folder, args.roles), args.sets)
    utterances = [u for rows in sets for roles in rows.values() for u in roles.values()]
    seconds = each(_seconds, utterances, None, "recordings")
    print(f"{len(seconds)} recordings, {sum(seconds) / 3600:.2f} hours")
