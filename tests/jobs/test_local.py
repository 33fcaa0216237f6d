import signal
import subprocess
import time

import psutil
from support import SHADOWER, run


def test_an_array_has_a_log_a_job_and_keeps_its_arguments_whole(tmp_path):
    run(SHADOWER, "run", "--gpu", 0, "--mem", "1G", "JOB=1:3", "my log/JOB.log",
        "printf", "%s,", "a  b", "$HOME;JOB", "|", "tr", "a", "x", cwd=tmp_path)  # fmt: skip
    for job in "123":
        assert f"x  b,$HOME;{job}," in (tmp_path / "my log" / f"{job}.log").read_text()


def test_failed_jobs_are_named(tmp_path):
    printed = run(
        SHADOWER, "run", "N=1:3", "N.log", "test", "N", "!=", "2", cwd=tmp_path, fails=True
    )
    assert "1 of 3 jobs failed; see 2.log" in printed
    assert "(code 1)" in (tmp_path / "2.log").read_text()


def test_an_interruption_ends_the_jobs(tmp_path):
    launcher = subprocess.Popen(
        [SHADOWER, "run", "JOB=1:40", "JOB.log", "sleep", "600"], cwd=tmp_path
    )
    while launcher.poll() is None and not (tmp_path / "1.log").exists():
        time.sleep(0.05)
    time.sleep(0.5)
    jobs = psutil.Process(launcher.pid).children(recursive=True)
    launcher.send_signal(signal.SIGTERM)
    assert launcher.wait(30) == 130
    _, left = psutil.wait_procs(jobs, 5)
    assert jobs and all(job.status() == psutil.STATUS_ZOMBIE for job in left)
