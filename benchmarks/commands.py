"""What a Python command costs. No torch here: a child's peak memory starts at its parent's."""

import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

SHADOWER = "-m", "espnet_shadower"


@dataclass
class Cost:
    core_seconds: float
    gigabytes: float
    status: int


def cost_of(arguments: Sequence[str], folder: Path, stdout: int | None = None) -> Cost:
    process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=stdout)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    return Cost(seconds, usage.ru_maxrss / 1e6, os.waitstatus_to_exitcode(status))
