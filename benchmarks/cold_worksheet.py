"""A cold ten-question worksheet in all formats, against importing SymPy and SciPy alone.

Both run as new processes, in turn, so that the machine's load bears on them equally.
"""

import statistics
import sys
import tempfile

from processes import IMPORTS, run

ROUNDS = 15
MOST_RATIO = 2
MOST_MEGABYTES = 300


def main() -> None:
    floors, sheets, peaks = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        # The first round only fills Python's bytecode cache, as installing would.
        for seed in range(ROUNDS + 1):
            floor, *_ = run("-c", IMPORTS)
            command = ["worksheet", "-n", "10", "--seed", str(seed), "-o", f"{folder}/{seed}"]
            seconds, megabytes, _ = run("-m", "bayesdrill", *command)
            if seed:
                floors.append(floor)
                sheets.append(seconds)
                peaks.append(megabytes)
    ratios = sorted(sheet / floor for sheet, floor in zip(sheets, floors, strict=True))
    ratio = statistics.median(ratios)
    print(f"imports alone  {statistics.median(floors):.2f} s")
    print(f"worksheet      {statistics.median(sheets):.2f} s")
    print(f"ratio          {ratio:.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f}); limit {MOST_RATIO}")
    print(f"peak memory    {max(peaks):.0f} MB; limit {MOST_MEGABYTES}")
    sys.exit(ratio >= MOST_RATIO or max(peaks) >= MOST_MEGABYTES)


if __name__ == "__main__":
    main()
