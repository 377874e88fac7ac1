"""How soon a drill asks and `list` answers, and how large the whole bank's practice page is."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from processes import IMPORTS, run

ROUNDS, QUESTIONS = 9, 12
MOST_RATIO, MOST_WAIT, MOST_MEGABYTES, MOST_LISTING = 1.5, 0.1, 5, 1 / 3
# Longer than the slowest question takes to draw, and shorter than anyone takes to read one.
READING_TIME = 2


def waits(history: Path, seed: int, count: int) -> list[float]:
    """Until the first prompt, and from each `skip` until the next."""
    options = ["-n", str(count + 1), "--seed", str(seed), "--history", str(history)]
    command, pipe, times = [sys.executable, "-m", "bayesdrill", "drill"], subprocess.PIPE, []
    start = time.perf_counter()
    with subprocess.Popen(command + options, stdin=pipe, stdout=pipe, bufsize=0) as drill:
        for left in reversed(range(count)):
            printed = b""
            while not printed.endswith(b"\n> "):
                printed += drill.stdout.read(65536) or sys.exit("The drill ended early.")
            times.append(time.perf_counter() - start)
            time.sleep(READING_TIME * bool(left))
            start = time.perf_counter()
            drill.stdin.write(b"skip\n" if left else b"quit\n")
        drill.communicate()
    return times


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        history, page = Path(folder, "history"), Path(folder, "practice.html")
        later = max(waits(history, 0, QUESTIONS)[1:])
        ratio = statistics.median(
            waits(history, seed, 1)[0] / run("-c", IMPORTS).seconds for seed in range(ROUNDS)
        )
        seconds = run("-m", "bayesdrill", "practice", "--variants", "5", "-o", str(page)).seconds
        listing = statistics.median(
            run("-m", "bayesdrill", "list").seconds / run("-c", IMPORTS).seconds
            for _ in range(ROUNDS)
        )
        megabytes = page.stat().st_size / 1e6
    print(f"first question  {ratio:.2f} times the imports; limit {MOST_RATIO}")
    print(f"each next one   at most {later:.3f} s; limit {MOST_WAIT}")
    print(f"practice page   {megabytes:.2f} MB, in {seconds:.0f} s; limit {MOST_MEGABYTES} MB")
    print(f"list            {listing:.2f} times the imports; limit {MOST_LISTING:.2f}")
    is_slow = ratio > MOST_RATIO or later > MOST_WAIT or listing > MOST_LISTING
    sys.exit(is_slow or megabytes >= MOST_MEGABYTES)


if __name__ == "__main__":
    main()
