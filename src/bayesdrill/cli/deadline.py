"""Stopping work that would run on without end."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from bayesdrill.errors import BayesdrillError


class DeadlineError(BayesdrillError):
    """The work was stopped because it took too long."""


class _OutOfTime(BaseException):
    """Not an Exception, so that no handler inside the work can swallow it."""


def _stop(*_: object) -> None:
    raise _OutOfTime


@contextmanager
def deadline(seconds: float, message: str) -> Iterator[None]:
    if sys.platform == "win32":
        alarm = signal.SIGTERM
        timer = threading.Timer(seconds, _thread.interrupt_main, [alarm])
        start, cancel = timer.start, timer.cancel
    else:
        # Unlike a thread, a true signal also stops arithmetic on huge integers.
        alarm = signal.SIGALRM
        start, cancel = (partial(signal.setitimer, signal.ITIMER_REAL, s) for s in (seconds, 0))
    before = signal.signal(alarm, _stop)
    try:
        start()
        yield
    except _OutOfTime:
        raise DeadlineError(message) from None
    finally:
        cancel()
        signal.signal(alarm, before)
