"""Run a job, or an array of jobs, on this machine. The arguments are those of Kaldi's run.pl."""

from espnet_shadower.bin.common import CORES
from espnet_shadower.jobs.local import run_locally
from espnet_shadower.jobs.request import Request, interruptible


def main(argv: list[str]) -> None:
    interruptible()
    run_locally(Request.parse(argv), CORES)
