"""Long jobs on every core, with a progress bar."""

import gc
import math
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from bayesdrill.errors import BayesdrillError

Job = TypeVar("Job")
Result = TypeVar("Result")

# Each holds its own SymPy and SciPy, and a laptop's memory runs out before its cores do.
_MOST_WORKERS = 16
_VARIANTS_WORTH_A_PROCESS = 80


def with_progress(results: Iterable[Result], total: int, what: str) -> Iterable[Result]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(
        results, what, total, console=console, transient=True, disable=not console.is_terminal
    )


def spread(work: Callable[[Job], Result], jobs: Sequence[Job], each: int) -> Iterator[Result]:
    """In order. Starting a process is worth it only if there are `each` jobs for it."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, len(jobs) // each, _MOST_WORKERS)
    if workers < 2:
        yield from map(work, jobs)
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    try:
        yield from pool.map(work, jobs)
    except BrokenExecutor:
        raise BayesdrillError(
            "A worker was stopped, perhaps for want of memory. Run again."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def over_questions(
    work: Callable[[str], Result], names: Sequence[str], variants: int
) -> Iterable[Result]:
    results = spread(work, names, math.ceil(_VARIANTS_WORTH_A_PROCESS / (variants + 2)))
    return with_progress(results, len(names), "Solving variants")


def tune_process() -> None:
    """Settings for a process that makes many short-lived arrays of modest size."""
    # Threads gain nothing on such arrays, and long jobs already have a process on each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Once it has freed a block of this size, the GNU C library reuses smaller ones. Until then,
    # it returns each large array to the system, and must have every page cleared for the next.
    bytes(30_000_000)


def _start_worker() -> None:
    """The parent answers Ctrl-C, and a worker does not outlive it."""
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000)
    tune_process()
    threading.Thread(target=end_with_parent, daemon=True).start()
