"""Jobs on Slurm, through sbatch."""

import hashlib
import shlex
import subprocess
import time
from pathlib import Path

from espnet_shadower.data.errors import InputError
from espnet_shadower.jobs.request import Request

# Kaldi's options under sbatch's names. Any other, such as --partition or --time, is passed on.
_RENAMED = {"num-threads": "cpus-per-task", "num-nodes": "nodes"}
_LOG_DELAY = 30  # seconds that a network file system may take to show a log


def sbatch_options(request: Request) -> list[str]:
    options = {_RENAMED.get(name, name): value for name, value in request.options.items()}
    if (gpus := options.pop("gpu", "0")) != "0":
        options["gres"] = f"gpu:{gpus}"
    if "nodes" in options:
        options["ntasks-per-node"] = "1"
    at_once = options.pop("max-jobs-run", None)
    if request.variable:
        options["array"] = f"{request.tasks[0]}-{request.tasks[-1]}" + f"%{at_once}" * bool(at_once)
    return [f"--{name}={value}" for name, value in options.items()]


def run_on_slurm(request: Request) -> None:
    """Submit and wait. An interruption cancels the jobs."""
    log = request.log_path(request.tasks[0]).absolute()
    name = f"{log.stem.split('.')[0]}-{hashlib.sha1(bytes(log)).hexdigest()[:10]}"
    cancel = ["scancel", "--me", f"--name={name}"]
    subprocess.run(cancel, check=False)  # what a killed run left behind would write the same files
    request.prepare_logs()
    cases = "".join(f"{task})\n{request.script(task)};;\n" for task in request.tasks)
    task = "$SLURM_ARRAY_TASK_ID" if request.variable else "1"
    here = shlex.quote(str(Path.cwd()))
    script = f"#!/usr/bin/env bash\ncd {here} || exit\ncase {task} in\n{cases}esac\n"
    # Slurm's own messages, such as a time limit, go beside the logs.
    output = str(log.with_name(f"slurm-{name}.out")).replace("%", "%%")
    command = [
        "sbatch",
        "--wait",
        "--quiet",
        "--export=ALL",
        f"--job-name={name}",
        f"--output={output}",
    ]
    try:
        done = subprocess.run(
            [*command, "--open-mode=append", *sbatch_options(request)],
            input=script, text=True, stderr=subprocess.PIPE, check=False,
        )  # fmt: skip
    except KeyboardInterrupt:
        subprocess.run(cancel, check=False)
        raise
    if done.returncode and done.stderr:
        raise InputError(f"sbatch failed: {done.stderr.strip()}")
    # sbatch reports success for a job that was cancelled while it waited, so the logs decide.
    deadline = time.monotonic() + _LOG_DELAY * (done.returncode == 0)
    while failed := [task for task in request.tasks if not _succeeded(request.log_path(task))]:
        if time.monotonic() >= deadline:
            raise request.failure(failed)
        time.sleep(1)


def _succeeded(log: Path) -> bool:
    return log.exists() and b"# Ended (code 0)" in log.read_bytes()[-200:]
