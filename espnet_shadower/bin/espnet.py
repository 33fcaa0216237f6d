"""Run a stock ESPnet command, such as espnet2.bin.asr_train, with our frontends registered."""

import argparse
import runpy
import sys
from importlib.util import find_spec

from espnet_shadower.bin.common import parser_for
from espnet_shadower.data.errors import InputError


def main(argv: list[str]) -> None:
    parser = parser_for("espnet", __doc__)
    parser.add_argument("module", help="such as espnet2.bin.asr_train, or just asr_train")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    args = parser.parse_args(argv)
    module = args.module if "." in args.module else f"espnet2.bin.{args.module}"
    try:
        found = find_spec(module)
    except ModuleNotFoundError:
        found = None
    if found is None:
        raise InputError(f"no module named {module}")

    from espnet_shadower.registry import register_with_espnet

    register_with_espnet()
    sys.argv[1:] = args.arguments
    runpy.run_module(module, run_name="__main__", alter_sys=True)
