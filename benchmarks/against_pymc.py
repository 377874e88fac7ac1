"""Least bulk ESS per second of whole-process time on non-centred eight schools, beside PyMC.

Needs `pip install ".[benchmark]"`. PyMC gets every core, and its compiled code is cached first.
"""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from processes import run

ROUNDS = 5
MOST_MEGABYTES = 400
MODEL = Path(__file__).parent.parent / "examples" / "eight_schools.txt"
# Rubin (1981).
EFFECTS = [28, 8, -3, 7, -1, 1, 18, 12]
ERRORS = [15, 10, 16, 11, 9, 11, 10, 18]


def fit_with_pymc(seed: int) -> None:
    import os

    import arviz
    import pymc

    with pymc.Model():
        mu, tau = pymc.Normal("mu", 0, 5), pymc.HalfCauchy("tau", 5)
        theta = pymc.Deterministic("theta", mu + tau * pymc.Normal("z", 0, 1, shape=8))
        pymc.Normal("y", theta, ERRORS, observed=EFFECTS)
        trace = pymc.sample(
            chains=4,
            cores=os.cpu_count(),
            random_seed=seed,
            progressbar=False,
            compute_convergence_checks=False,
        )
    print(arviz.summary(trace).ess_bulk.min())


def main() -> None:
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "schools.csv")
        rows = (
            f"{k},{y},{sigma}\n" for k, y, sigma in zip("ABCDEFGH", EFFECTS, ERRORS, strict=True)
        )
        data.write_text("school,y,sigma\n" + "".join(rows))
        # The first round only fills the caches.
        for seed in map(str, range(ROUNDS + 1)):
            command = ["sample", str(MODEL), "--data", str(data), "--seed", seed, "--json"]
            one, other = run("-m", "bayesdrill", *command), run(__file__, seed)
            sizes = (x["ess_bulk"] for x in json.loads(one.output)["parameters"].values())
            ours.append((min(sizes), one))
            theirs.append((float(other.output), other))
    rates = []
    for name, (_, *rounds) in {"bayesdrill": ours, "PyMC": theirs}.items():
        rates.append(statistics.median(size / one.seconds for size, one in rounds))
        print(
            f"{name:<11}ESS {statistics.median(size for size, _ in rounds):.0f} in "
            f"{statistics.median(one.seconds for _, one in rounds):.1f} s: {rates[-1]:.0f} a "
            f"second, {max(one.megabytes for _, one in rounds):.0f} MB"
        )
    print(f"ratio      {rates[0] / rates[1]:.2f}; it must be above 1")
    sys.exit(rates[0] <= rates[1] or max(one.megabytes for _, one in ours) >= MOST_MEGABYTES)


if __name__ == "__main__":
    fit_with_pymc(int(sys.argv[1])) if sys.argv[1:] else main()
