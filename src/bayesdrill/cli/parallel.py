"""Long jobs on every core, with a progress bar."""

import gc
import math
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from bayesdrill.errors import BayesdrillError

if TYPE_CHECKING:
    from concurrent.futures import Future

Job = TypeVar("Job")
Result = TypeVar("Result")

# Each holds its own SymPy and SciPy, and a laptop's memory runs out before its cores do.
_MOST_PROCESSES = 16
_VARIANTS_WORTH_A_PROCESS = 40


def with_progress(results: Iterable[Result], total: int, what: str) -> Iterable[Result]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(
        results, what, total, console=console, transient=True, disable=not console.is_terminal
    )


def spread(work: Callable[[Job], Result], jobs: Sequence[Job], each: int) -> Iterator[Result]:
    """The results in order. Starting a process is worth it only if there are `each` jobs for it.

    This process takes jobs too, so no time is lost while the others load their libraries.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, len(jobs) // each, _MOST_PROCESSES) - 1
    if workers < 1:
        yield from map(work, jobs)
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    # A job is sent only when a worker is free, so until then it can be taken back.
    senders = ThreadPoolExecutor(workers)
    try:
        futures = {
            k: senders.submit(lambda job: pool.submit(work, job).result(), job)
            for k, job in enumerate(jobs)
        }
        taken_back = (k for k in range(len(jobs)) if k in futures and futures[k].cancel())
        for index in range(len(jobs)):
            while not futures[index].done() and (k := next(taken_back, None)) is not None:
                futures[k] = _done_here(work, jobs[k])
            yield futures.pop(index).result()
    except BrokenExecutor:
        raise BayesdrillError(
            "A worker was stopped, perhaps for want of memory. Run again."
        ) from None
    finally:
        senders.shutdown(wait=False, cancel_futures=True)
        pool.shutdown(cancel_futures=True)


def _done_here(work: Callable[[Job], Result], job: Job) -> "Future[Result]":
    """An error waits for its turn, so that the same one is reported on any number of cores."""
    from concurrent.futures import Future

    future: Future[Result] = Future()
    try:
        future.set_result(work(job))
    except Exception as error:
        future.set_exception(error)
    return future


def over_questions(
    work: Callable[[str], Result], names: Sequence[str], variants: int
) -> Iterator[Result]:
    """`work` should import what it needs itself, so that all the processes load it together."""
    return spread(work, names, math.ceil(_VARIANTS_WORTH_A_PROCESS / (variants + 2)))


def tune_process() -> None:
    """Settings for a process that makes many short-lived arrays of modest size."""
    # SymPy and SciPy load a great many lasting objects, and sweeping them often frees nothing.
    gc.set_threshold(400_000)
    # A worker waits for its next job until a thread here gets its turn.
    sys.setswitchinterval(0.001)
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
    tune_process()
    threading.Thread(target=end_with_parent, daemon=True).start()
