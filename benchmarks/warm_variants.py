"""The time to draw, solve and verify one variant, once the libraries are loaded.

The ratio is to one plain SciPy quadrature in the same run.
"""

import gc
import math
import statistics
import sys
import time

from scipy import integrate

from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.questions.bank import load_bank
from bayesdrill.questions.variants import make_variant

WARM_UP, TIMED, SHOWN = 3, 20, 5
MOST_MEDIAN, MOST_SINGLE = 0.005, 0.5


def seconds(function, *arguments) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def main() -> None:
    # As an exam's workers do.
    gc.set_threshold(200_000)
    times = {}
    for entry in load_bank().values():
        runs = [seconds(make_variant, entry, SCHEMES["plain"], x) for x in range(WARM_UP + TIMED)]
        times[entry.id] = runs[WARM_UP:]
    kernel = (integrate.quad, lambda x: x**2.5 * math.exp(-x), 0, math.inf)
    floor = statistics.median(seconds(*kernel) for _ in range(200))
    every = [one for runs in times.values() for one in runs]
    typical = {name: 1000 * statistics.median(runs) for name, runs in times.items()}
    for name in sorted(typical, key=typical.get, reverse=True)[:SHOWN]:
        print(f"{name:<45}{typical[name]:7.1f} ms, at most {1000 * max(times[name]):.0f}")
    median = statistics.median(every)
    print(f"median   {1000 * median:.1f} ms; limit {1000 * MOST_MEDIAN:.0f}")
    print(f"         {median / floor:.0f} times one quadrature")
    print(f"slowest  {1000 * max(every):.0f} ms; limit {1000 * MOST_SINGLE:.0f}")
    sys.exit(median >= MOST_MEDIAN or max(every) >= MOST_SINGLE)


if __name__ == "__main__":
    main()
