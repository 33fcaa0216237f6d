"""What commands share: their options, and working through many items."""

import argparse
import ctypes
import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from espnet_shadower.data.errors import InputError, raise_all
from espnet_shadower.data.files import write_jsonl

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREADS = int(os.environ.get("OMP_NUM_THREADS") or min(CORES, 8))
_PROGRESS_SECONDS = 10


def parser_for(
    command: str, description: str | None, heavy: bool = False
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        f"shadower {command}", description=description, allow_abbrev=False
    )
    if heavy:
        add_device(parser)
        parser.add_argument(
            "--shard", type=_shard, metavar="J/N",
            help="do only the Jth of N parts of the work; a run without it then gathers the parts",
        )  # fmt: skip
    return parser


def add_config(parser: argparse.ArgumentParser, keys: str) -> None:
    parser.add_argument("--config", type=Path, help=f"a YAML file with {keys}")


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="an experiment folder, a packed zip or a model-zoo name")
    parser.add_argument(
        "--threshold",
        type=share,
        help="the breakdown from which a word is unclear; lower marks more",
    )
    add_device(parser)


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", default="cpu", type=_device, help="cpu (default) or cuda")


def _device(name: str) -> str:
    if name != "cpu":
        import torch

        if not (name.startswith("cuda") and torch.cuda.is_available()):
            raise argparse.ArgumentTypeError(f"{name} is not available here")
    return name


def _shard(text: str) -> slice:
    part, parts = map(int, text.split("/"))
    if not 1 <= part <= parts:
        raise ValueError(text)
    return slice(part - 1, None, parts)


def each[T, R](
    function: Callable[[T], R],
    items: Sequence[T],
    shard: slice | None,
    unit: str,
    threads: int = THREADS,
) -> list[R]:
    """Apply `function` to a shard's items, with progress. Bad items are reported together.

    Items run side by side on one thread each, which is faster than sharing an item's sums between
    threads, and gives the same numbers however many there are. OMP_NUM_THREADS says how many.
    """
    items = items[shard or slice(None)]
    os.environ["OMP_NUM_THREADS"] = "1"
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(1)
    results, problems, shown = [], [], time.monotonic()
    pool = ThreadPoolExecutor(threads)
    try:
        for done, future in enumerate([pool.submit(function, item) for item in items], 1):
            try:
                results.append(future.result())
            except InputError as error:
                problems.append(str(error))
            if time.monotonic() - shown > _PROGRESS_SECONDS:
                print(f"progress: {done} of {len(items)} {unit}", file=sys.stderr, flush=True)
                shown = time.monotonic()
                _release_memory()
    finally:
        pool.shutdown(cancel_futures=True)
    raise_all(problems)
    return results


def _release_memory() -> None:
    """Recordings of varied lengths leave holes in glibc's heap, which it would otherwise keep."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"must be from 0 to 1, not {text}")
    return float(text)


def report_words(out: Path, records: Sequence[dict[str, Any]]) -> bool:
    """Write words.jsonl and sum it up. Returns whether every recording could be used."""
    write_jsonl(out / "words.jsonl", records)
    failed = [record for record in records if record["status"] == "error"]
    for record in failed:
        print(f"{record['id']}: {record['message']}", file=sys.stderr)
    labels = Counter(word["label"] for record in records for word in record.get("words", ()))
    marks = "no words to mark without a script"
    if labels or failed:
        marks = (
            f"of {labels.total()} words, "
            f"{labels['unclear']} unclear and {labels['omitted']} omitted"
        )
    print(f"{len(records) - len(failed)} of {len(records)} recordings used; {marks}. See {out}")
    return not failed
