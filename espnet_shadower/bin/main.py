"""The `shadower` command. A subcommand is imported only when it is run."""

import argparse
import atexit
import errno
import gc
import sys
from importlib import import_module

from espnet_shadower import __version__
from espnet_shadower.data.errors import InputError

_FOR_USERS = {
    "new": "make a recipe that runs outside the checkout",
    "import": "turn recordings and a table of scripts into Kaldi directories",
    "annotate": "find the shadower's breakdowns by PPG-DTW",
    "feedback": "mark the words of a reading that would not get through",
    "serve": "a practice page: record, listen, try again",
    "espnet": "run a stock ESPnet command with our frontends registered",
    "score": "score any system's wav files",
}
_FOR_RECIPES = {
    "simulate": "make triplets with the simulated shadower",
    "arctic": "list two CMU ARCTIC speakers as Kaldi directories",
    "check": "read every recording of some sets, and list the problems",
    "features": "extract PPG or mel features",
    "examples": "pair features for training",
    "train": "train a network on ESPnet's trainer",
    "vocoder": "train Parallel WaveGAN",
    "convert": "shadow the recordings of a Kaldi directory",
    "tables": "write the tables of every system in an experiment folder",
    "listener": "fit the model that marks words, on speechocean762",
    "adapter": "train the adapter of the piper vocoder",
    "pack": "pack an experiment into one zip",
    "config": "merge YAML configurations",
    "stamp": "tell whether a folder is up to date",
    "run": "run a job or an array of jobs here, as run.pl does",
    "slurm": "the same on Slurm, as slurm.pl does",
}


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    listing = (
        f"{title}:\n" + "".join(f"  {name:<10} {purpose}\n" for name, purpose in commands.items())
        for title, commands in (("commands", _FOR_USERS), ("steps of the recipes", _FOR_RECIPES))
    )
    parser = argparse.ArgumentParser(
        "shadower", "shadower COMMAND [--help] ...", epilog="\n".join(listing),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )  # fmt: skip
    parser.add_argument("--version", action="version", version=__version__)
    parser.add_argument(
        "command", choices=_FOR_USERS | _FOR_RECIPES, metavar="COMMAND", help="see below"
    )
    command = parser.parse_args(argv[:1] or ["--help"]).command
    # Importing torch and transformers makes a million objects that live to the end. By default
    # the collector would go through them again and again, and once more at exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        module = import_module(f"{__package__}.{command}{'_' * (command == 'import')}")
        return module.main(argv[1:]) or 0
    except InputError as error:
        message = str(error)
    except OSError as error:
        if error.errno is None:
            raise
        message = f"{error.filename}: " * bool(error.filename) + str(error.strerror)
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            message += ". Free some space and run the same command again; finished work is kept."
    except KeyboardInterrupt:
        return 130
    print(f"shadower {command}: error: {message}", file=sys.stderr)
    return 1
