"""Every command as a whole process, beside release 0.1.0 where that has the command.

Each round draws new questions and data, and gives the same to both sides. A short job is run
for several rounds, and the medians are shown. It fails if a target or a memory limit is missed.
"""

import argparse
import random
import secrets
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

from inputs import Setting
from jobs import LARGE, NOT_RELEASED, ONLY_BY_NAME, SMALL, Job, with_targets
from processes import Run, run
from release import question_ids, unpack_release

HEADER = ["Job", "Input", "Rounds", "0.1.0", "Now", "Times faster", "Target", "0.1.0 MB", "Now MB"]


def one_round(job: Job, setting: Setting, is_release_first: bool) -> tuple[Run | None, Run]:
    """The release's run, and today's."""
    # A child's peak memory starts at its parent's, so the input is built in another process.
    with ProcessPoolExecutor(1) as pool:
        arguments = pool.submit(job.build, setting, *job.arguments).result()
    sources = [None] if job.command in NOT_RELEASED else [setting.release, None]
    command, runs = ["-m", "bayesdrill", job.command, *arguments], {}
    for source in sources if is_release_first else reversed(sources):
        folder = Path(mkdtemp(dir=setting.folder))
        runs[source] = run(*command, source=source, folder=folder, typed=job.typed)
    return runs.get(setting.release), runs[None]


def all_rounds(job: Job, release: Path, released: list[str], seed: int, is_quick: bool) -> list:
    """A job is short if its first round is."""
    most, short_seconds = (3, 8 if job.target else 2) if is_quick else (5, 20)
    rng, rounds = random.Random(f"{seed} {job.name}"), []
    for number in range(most):
        with TemporaryDirectory() as folder:
            setting = Setting(Path(folder), rng.getrandbits(30), release, released)
            rounds.append(one_round(job, setting, is_release_first=number % 2 == 0))
        if sum(one.seconds for one in rounds[0] if one) > short_seconds:
            break
    return rounds


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, [*cells, *[""] * (len(HEADER) - len(cells))])), "|", flush=True)


def report(job: Job, rounds: list) -> bool:
    """Prints the job's row, and says whether it met its target and its memory limit."""
    before, now = zip(*rounds, strict=True)
    seconds, megabytes = (
        [write(side) if side[0] else "" for side in (before, now)]
        for write in (
            lambda runs: f"{median(x.seconds for x in runs):.2f} s",
            lambda runs: f"{max(x.megabytes for x in runs):.0f}",
        )
    )
    ratio = median(old.seconds / new.seconds for old, new in rounds) if before[0] else None
    is_fast = not job.target or ratio >= job.target
    is_small = not job.most_megabytes or max(x.megabytes for x in now) < job.most_megabytes
    target = f"{job.target}: {'met' if is_fast else 'missed'}" if job.target else ""
    if job.most_megabytes:
        megabytes[1] += f" ({'limit' if is_small else 'over'} {job.most_megabytes})"
    faster = f"{ratio:.2f}" if ratio else ""
    print_row(f"`{job.name}`", job.input, len(rounds), *seconds, faster, target, *megabytes)
    return is_fast and is_small


def chosen_jobs(names: list[str], is_quick: bool) -> list[Job]:
    targets = with_targets(is_quick)
    usual = [*targets, *SMALL, *([] if is_quick else LARGE)]
    groups = {job.name: [job] for job in [*targets, *SMALL, *LARGE, *ONLY_BY_NAME]}
    groups |= {job.command: [x for x in usual if x.command == job.command] for job in usual}
    groups |= {"targets": targets, "small": SMALL, "large": LARGE}
    if unknown := [name for name in names if name not in groups]:
        sys.exit(f"No job is named {unknown[0]}. Choose from: {', '.join(sorted(groups))}.")
    return list(dict.fromkeys(job for name in names for job in groups[name])) or usual


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="JOB", help="a job, a command, targets, small or large"
    )
    parser.add_argument(
        "--quick", action="store_true", help="small inputs and targets, with 60 students an exam"
    )
    parser.add_argument(
        "--seed", type=int, default=secrets.randbits(30), help="repeat an earlier run's inputs"
    )
    options, missed = parser.parse_args(), []
    jobs = chosen_jobs(options.names, options.quick)
    with TemporaryDirectory() as folder:
        release = unpack_release(Path(folder))
        released = question_ids(release)
        print(f"Seed {options.seed}. Memory is the peak of any one process.\n")
        print_row(*HEADER)
        print_row(*["---"] * len(HEADER))
        for job in jobs:
            try:
                rounds = all_rounds(job, release, released, options.seed, options.quick)
            except SystemExit as failure:
                print_row(f"`{job.name}`", job.input, "failed")
                print(failure, file=sys.stderr)
                missed.append(job.name)
            else:
                missed += [job.name] * (not report(job, rounds))
    sys.exit(f"\nMissed or failed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
