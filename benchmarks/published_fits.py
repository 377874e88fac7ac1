"""Fits the example models to the real data, and compares them with published posteriors.

    python benchmarks/published_fits.py FOLDER

FOLDER holds eight_schools.csv, ipomopsis.csv and cornn_data.csv (see docs/mcmc.md for their
sources). Each gap is given in Monte Carlo standard errors of the two runs together.
"""

import math
import sys
from pathlib import Path

from bayesdrill.mcmc import Program, criteria_of, read_table, sample, summarise

EXAMPLES = Path(__file__).parent.parent / "examples"
MOST_ERRORS = 4
# The published runs kept at least 4,000 draws. We take their errors to be those of this many.
THEIR_ESS = 4000

SITE_YEARS = [f"{site},{weather}" for weather in ("dry", "normal", "wet") for site in "AB"]
# Posterior means: from posteriordb, and from A. Correndo's "Bayesian Statistics in R".
PUBLISHED = {
    ("eight_schools", "eight_schools.csv"): dict(
        zip(
            [*(f"theta[{school}]" for school in "ABCDEFGH"), "mu", "tau"],
            [6.151, 4.940, 3.906, 4.796, 3.614, 4.051, 6.317, 4.884, 4.411, 3.602],
            strict=True,
        )
    ),
    ("corn_plateau", "cornn_data.csv"): {
        "b0": 5898.13,
        "b1": 62.2,
        "aonr": 207.75,
        "sigma": 2906.48,
    },
    ("corn_site_year", "cornn_data.csv"): dict(
        zip(
            [*(f"aonr[{level}]" for level in SITE_YEARS), "sd_u", "sigma"],
            [145.73, 249.06, 180.73, 269.47, 188.48, 198.11, 138.6, 802.28],
            strict=True,
        )
    ),
}
# By quadrature. J. Weiss's WinBUGS runs gave 271.6 and 271.2.
IPOMOPSIS_DIC, DIC_TOLERANCE = 271.38, 0.5


def fit(model: str, data: str):
    program = Program((EXAMPLES / f"{model}.txt").read_text())
    return sample(program, read_table(Path(sys.argv[1], data), program.names), seed=1, draws=2500)


def main() -> None:
    worst = 0.0
    for (model, data), means in PUBLISHED.items():
        draws = fit(model, data).draws
        for name, published in means.items():
            one = summarise(draws[name])
            gap = (one.mean - published) / math.hypot(one.mcse_mean, one.sd / THEIR_ESS**0.5)
            worst = max(worst, abs(gap))
            print(
                f"{model:<15}{name:<15}{one.mean:9.2f} (sd {one.sd:6.2f}), published "
                f"{published:8.2f}: {gap:+.1f}"
            )
    dic = criteria_of(fit("ipomopsis", "ipomopsis.csv"))["dic"]
    print(f"ipomopsis      DIC {dic.value:.2f} with pD {dic.penalty:.2f}, exact {IPOMOPSIS_DIC}")
    print(f"largest gap    {worst:.1f} standard errors; limit {MOST_ERRORS}")
    sys.exit(worst > MOST_ERRORS or abs(dic.value - IPOMOPSIS_DIC) > DIC_TOLERANCE)


if __name__ == "__main__":
    main()
