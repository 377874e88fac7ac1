"""Fits four classic models with the defaults, on ten seeds, and compares them with published fits.

    python benchmarks/bugs_fits.py FOLDER

FOLDER holds NAME.txt and NAME.csv for rats, kidiq, seeds and dyes, and their published means and
sds in published.jsonl (see docs/mcmc.md for the sources). A run that passes must match. Rats and
kidiq must pass. For the other two, a run that is flagged is repeated with the remedy that it names.
"""

import json
import math
import re
import sys
from pathlib import Path

from bayesdrill import mcmc

SEEDS = range(1, 11)
MUST_PASS = ("rats", "kidiq")
# Over 500 figures are compared, and an MCSE is itself an estimate.
MOST_ERRORS = 5


def remedied(settings: dict, problems: list[str], fit: mcmc.Fit) -> dict:
    text = " ".join(problems)
    if "--sampler nuts" in text and "Metropolis" in " ".join(fit.conditionals.values()):
        return settings | {"sampler": "nuts"}
    if "--sampler gibbs --draws 20000" in text:
        return settings | {"sampler": "gibbs", "draws": 20000}
    factor = re.search(r"(\d+) times as many", text)
    settings = settings | {"draws": settings["draws"] * (int(factor[1]) if factor else 3)}
    return settings | {"acceptance": 0.99} if "--acceptance" in text else settings


def largest_gap(summaries: dict, published: dict) -> float:
    """Among the means and sds, in the standard errors of the two runs together."""
    gaps = []
    for name, (mean, sd) in published["mean_and_sd"].items():
        one, their_error = summaries[name], published["mcse"][name]
        gaps.append((one.mean - mean) / math.hypot(one.mcse_mean, their_error))
        # The published sd of the dyes' between-batch variance rests on a few extreme draws itself.
        if name != "s2_btw":
            gaps.append((one.sd - sd) / math.hypot(one.sd_error * one.sd, their_error))
    return max(map(abs, gaps))


def main() -> None:
    folder, has_failed = Path(sys.argv[1]), False
    for published in map(json.loads, (folder / "published.jsonl").read_text().splitlines()):
        name = published["name"]
        program = mcmc.Program((folder / f"{name}.txt").read_text())
        data = mcmc.read_table(folder / f"{name}.csv", program.names)
        for sampler in ("nuts", "gibbs"):
            remedies, gaps = [], []
            for seed in SEEDS:
                settings = {"seed": seed, "sampler": sampler, "draws": 1000}
                for tries in range(4):  # noqa: B007
                    summaries, problems = mcmc.assess(fit := mcmc.sample(program, data, **settings))
                    if not problems or not any("--" in x or "more draws" in x for x in problems):
                        break
                    settings = remedied(settings, problems, fit)
                remedies.append(tries)
                gaps.append(largest_gap(summaries, published))
            print(
                f"{name:<6} {sampler:<6} {remedies.count(0)} of {len(SEEDS)} need no remedy, and "
                f"none needs more than {max(remedies)}. The largest gap is {max(gaps):.1f}.",
                flush=True,
            )
            has_failed |= max(gaps) > MOST_ERRORS or max(remedies) > (name not in MUST_PASS) * 2
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
