"""Timing and memory, measured the same way for us and for each peer."""

import multiprocessing
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import torch


def seconds(work: Callable[[], object], repeats: int = 3, device: str = "cpu") -> float:
    """The median of the runs after the first, if any: CPU time on a CPU, wall time on a GPU."""
    clock = time.process_time if device == "cpu" else time.perf_counter
    times = []
    for _ in range(repeats + 1):
        start = clock()
        work()
        if device != "cpu":
            torch.cuda.synchronize()
        times.append(clock() - start)
    return statistics.median(times[1:] or times)


def reset_peak(device: str = "cpu") -> float:
    """Forget the peak so far. Returns the megabytes in use now."""
    if device == "cpu":
        Path("/proc/self/clear_refs").write_text("5")
    else:
        torch.cuda.reset_peak_memory_stats()
    return peak(device)


def peak(device: str = "cpu") -> float:
    if device != "cpu":
        return torch.cuda.max_memory_allocated() / 1e6
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1e3


def isolated(function: Callable[..., Any], *arguments: Any) -> Any:
    """Run in a new process, so that one contender's memory is not left to the next."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()
