"""Jobs as processes on this machine."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

from espnet_shadower.jobs.request import Request


def run_locally(request: Request, cores: int) -> None:
    """At most one job a core runs at a time, or `--max-jobs-run`. An interruption ends them all."""
    request.prepare_logs()
    width = int(request.options.get("max-jobs-run", cores))
    pool = ThreadPoolExecutor(width)
    try:
        # The jobs inherit the recipe's locks, so a later run waits for any that outlive a kill.
        codes = list(pool.map(
            lambda task: subprocess.call(["bash", "-c", request.script(task)], close_fds=False),
            request.tasks,
        ))  # fmt: skip
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.terminate()
    if failed := [task for task, code in zip(request.tasks, codes, strict=True) if code]:
        raise request.failure(failed)
