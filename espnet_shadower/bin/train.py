"""Train a network. `--examples DIR` names the data; every other option is ESPnet's."""

import argparse
from pathlib import Path


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--examples", type=Path)
    args, rest = parser.parse_known_args(argv)

    from espnet_shadower.corpus.examples import trainer_arguments
    from espnet_shadower.tasks.vc import VCTask

    VCTask.main(cmd=rest + (trainer_arguments(args.examples) if args.examples else []))
