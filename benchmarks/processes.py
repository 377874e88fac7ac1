"""Timing a new Python process."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

# An installed package is compiled once, and not again in each run.
_AS_INSTALLED = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak memory of it, or of any one of its workers."""
    output: str


def run(
    *arguments: str, source: Path | None = None, folder: Path | None = None, typed: str = ""
) -> Run:
    """Runs in `folder`. Packages in `source` come before installed ones, in its workers too."""
    environment = _AS_INSTALLED | ({"PYTHONPATH": str(source)} if source else {})
    with (
        tempfile.TemporaryFile("w+") as keys,
        tempfile.TemporaryFile("w+", encoding="utf-8") as output,
        tempfile.TemporaryFile("w+") as errors,
    ):
        keys.write(typed)
        keys.seek(0)
        start = time.perf_counter()
        command = [sys.executable, *arguments]
        process = subprocess.Popen(
            command, stdin=keys, stdout=output, stderr=errors, cwd=folder, env=environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if status:
            what = f"{' '.join(arguments)[:300]} failed{' in the release' * bool(source)}"
            sys.exit(f"{what}:\n{errors.read() or output.read()}")
        bytes_per_unit = 1 if sys.platform == "darwin" else 1024
        return Run(seconds, usage.ru_maxrss * bytes_per_unit / 1e6, output.read())
