"""Least bulk ESS per second of the whole process, beside PyMC, on three models.

    python benchmarks/against_pymc.py [SCHOOLS.csv RATS.csv KIDIQ.csv]

It needs `pip install ".[benchmark]"`. With no files, it uses the data of examples/simulate.py.
PyMC gets every core, and its compiled code is cached first.
"""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from processes import run

ROUNDS = 5
LEAST_RATIO = 2
MOST_MEGABYTES = 400
HERE = Path(__file__).parent
EXAMPLES = HERE.parent / "examples"
SIMULATED = {"eight_schools": "schools.csv", "rats": "rats.csv", "kidiq": "children.csv"}


def meets_goal(model: str, data: str) -> bool:
    ours, theirs = [], []
    # The first round only fills the caches.
    for seed in map(str, range(ROUNDS + 1)):
        command = ["sample", str(EXAMPLES / f"{model}.txt"), "--data", data, "--seed", seed]
        one = run("-m", "bayesdrill", *command, "--json")
        other = run(str(HERE / "pymc_fits.py"), model, data, seed)
        sizes = (x["ess_bulk"] for x in json.loads(one.output)["parameters"].values())
        ours.append((min(sizes), one))
        theirs.append((float(other.output), other))
    rates = []
    for name, (_, *rounds) in {"bayesdrill": ours, "PyMC": theirs}.items():
        rates.append(statistics.median(size / one.seconds for size, one in rounds))
        print(
            f"{model:<14}{name:<11}ESS {statistics.median(size for size, _ in rounds):.0f} in "
            f"{statistics.median(one.seconds for _, one in rounds):.1f} s: {rates[-1]:.0f} a "
            f"second, {max(one.megabytes for _, one in rounds):.0f} MB"
        )
    print(f"{model:<14}ratio      {rates[0] / rates[1]:.2f}; limit {LEAST_RATIO}", flush=True)
    is_small = max(one.megabytes for _, one in ours) < MOST_MEGABYTES
    return is_small and rates[0] >= LEAST_RATIO * rates[1]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run(str(EXAMPLES / "simulate.py"), folder)
        files = sys.argv[1:] or [str(Path(folder, name)) for name in SIMULATED.values()]
        results = [meets_goal(*pair) for pair in zip(SIMULATED, files, strict=True)]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
