"""A Kaldi-style request: [options] [JOB=1:N] LOG COMMAND..."""

import re
import shlex
import signal
from dataclasses import dataclass
from pathlib import Path

from espnet_shadower.data.errors import InputError

_OPERATORS = re.compile(r"\||\|\||&&|;|[012]?>>?|<|[12]?>&[12]")


@dataclass
class Request:
    options: dict[str, str]  # by name, with "-" for "_": gpu, mem, num-threads, ...
    variable: str | None  # the array's variable, usually JOB
    tasks: range
    log: str
    words: list[str]

    @classmethod
    def parse(cls, argv: list[str]) -> "Request":
        options, variable, tasks, rest = {}, None, range(1, 2), list(argv)
        while rest:
            if array := re.fullmatch(r"([A-Za-z_]\w*)=(\d+)(?::(\d+))?", rest[0]):
                variable, tasks = array[1], range(int(array[2]), int(array[3] or array[2]) + 1)
                rest = rest[1:]
            elif rest[0].startswith("--") and len(rest) > 1:
                options[rest[0][2:].replace("_", "-")], rest = rest[1], rest[2:]
            else:
                break
        if len(rest) < 2:
            raise InputError(
                "usage: [--gpu N] [--mem 4G] [--num-threads N] [JOB=1:N] LOG COMMAND..."
            )
        if not tasks or tasks.start < 1:
            raise InputError(
                f"{variable}={tasks.start}:{tasks.stop - 1} is not a range of jobs from 1"
            )
        if len(tasks) > 1 and str(variable) not in rest[0]:
            raise InputError(f"{rest[0]}: the log of an array needs {variable} in its name")
        return cls(options, variable, tasks, rest[0], rest[1:])

    def _for(self, text: str, task: int) -> str:
        return text.replace(self.variable, str(task)) if self.variable else text

    def log_path(self, task: int) -> Path:
        return Path(self._for(self.log, task))

    def script(self, task: int) -> str:
        """Shell code that runs one task into its log. Only pipes and redirections stay unquoted."""
        words = (self._for(word, task) for word in self.words)
        line = " ".join(w if _OPERATORS.fullmatch(w) else shlex.quote(w) for w in words)
        return f"""{{
printf '# %s\\n# Started at %s on %s\\n' {shlex.quote(line)} "$(date)" "$HOSTNAME"
(set -o pipefail; {line}); code=$?
echo "# Ended (code $code) at $(date), elapsed time $SECONDS seconds"
}} >{shlex.quote(str(self.log_path(task)))} 2>&1 </dev/null
exit ${{code:-1}}
"""

    def prepare_logs(self) -> None:
        for task in self.tasks:
            self.log_path(task).parent.mkdir(parents=True, exist_ok=True)
            self.log_path(task).unlink(missing_ok=True)

    def failure(self, failed: list[int]) -> InputError:
        logs = ", ".join(str(self.log_path(task)) for task in failed)
        return InputError(f"{len(failed)} of {len(self.tasks)} jobs failed; see {logs}")


def interruptible() -> None:
    """Make every polite signal a KeyboardInterrupt, so that a launcher can end its jobs."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
