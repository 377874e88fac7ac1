"""Each model in the three files of cases, with its queries and working, after imports.

The floor is one SymPy `integrate` of a beta kernel, in the same run.
"""

import json
import statistics
import sys
import time
from contextlib import suppress
from pathlib import Path

import sympy

from bayesdrill.errors import BayesdrillError
from bayesdrill.render.solution import solution_sections
from bayesdrill.solver.solution import solve

CASES = Path(__file__).parent.parent / "tests" / "cases"
FILES = ("solve.jsonl", "textbook.jsonl", "inference.jsonl")
MOST_MEDIAN, MOST_SECONDS = 0.3, 5


def seconds_to_solve(case: dict) -> float:
    start = time.perf_counter()
    with suppress(*[BayesdrillError] * ("refuse" in case)):
        solution = solve(case["model"], list(case["find"]))
        for refusal in solution.refusals:
            raise BayesdrillError(f"{case['model']}: {refusal.reason}")
        solution_sections(solution, with_figures=False)
    return time.perf_counter() - start


def main() -> None:
    rows = {}
    for name in FILES:
        lines = (CASES / name).read_text("utf-8").splitlines()
        times = [seconds_to_solve(json.loads(line)) for line in lines]
        rows[f"{name}, median"] = statistics.median(times), MOST_MEDIAN
        rows[f"{name}, slowest"] = max(times), MOST_SECONDS
    theta, start = sympy.Symbol("theta"), time.perf_counter()
    sympy.integrate(theta ** sympy.Rational(7, 2) * (1 - theta) ** 3, (theta, 0, 1))
    floor = time.perf_counter() - start
    print(f"{'one SymPy integral':24} {floor:.3f} s")
    for name, (seconds, limit) in rows.items():
        print(f"{name:24} {seconds:.3f} s, {seconds / floor:.2f} of that; limit {limit} s")
    sys.exit(any(seconds >= limit for seconds, limit in rows.values()))


if __name__ == "__main__":
    main()
