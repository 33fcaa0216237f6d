"""Run a job, or an array of jobs, on Slurm. The arguments are those of Kaldi's slurm.pl."""

from espnet_shadower.jobs.request import Request, interruptible
from espnet_shadower.jobs.slurm import run_on_slurm


def main(argv: list[str]) -> None:
    interruptible()
    run_on_slurm(Request.parse(argv))
