"""What a `shadower` command costs. No torch here: a child's peak memory starts at its parent's."""

import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Cost:
    core_seconds: float
    gigabytes: float
    status: int


def cost_of(arguments: Sequence[str], folder: Path, stdout: int | None = None) -> Cost:
    command = [sys.executable, "-m", "espnet_shadower", *arguments]
    process = subprocess.Popen(command, cwd=folder, stdout=stdout)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    return Cost(seconds, usage.ru_maxrss / 1e6, os.waitstatus_to_exitcode(status))
