"""The wait between a drill's questions, and the size of the whole bank's practice page."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from processes import run

QUESTIONS = 12
MOST_WAIT, MOST_MEGABYTES = 0.1, 5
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
        run("-m", "bayesdrill", "practice", "--variants", "5", "-o", str(page))
        megabytes = page.stat().st_size / 1e6
    print(f"next question  at most {later:.3f} s; limit {MOST_WAIT}")
    print(f"practice page  {megabytes:.2f} MB; limit {MOST_MEGABYTES}")
    sys.exit(later > MOST_WAIT or megabytes >= MOST_MEGABYTES)


if __name__ == "__main__":
    main()
