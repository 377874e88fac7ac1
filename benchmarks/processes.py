"""Timing a new Python process."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

IMPORTS = "import sympy, scipy.integrate, scipy.optimize"
# An installed package is compiled once, and not again in each run.
_AS_INSTALLED = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """Its peak memory."""
    output: str


def run(*arguments: str) -> Run:
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as output,
        tempfile.TemporaryFile("w+") as errors,
    ):
        start = time.perf_counter()
        command = [sys.executable, *arguments]
        process = subprocess.Popen(command, stdout=output, stderr=errors, env=_AS_INSTALLED)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if status:
            sys.exit(f"{arguments} failed:\n{errors.read()}")
        bytes_per_unit = 1 if sys.platform == "darwin" else 1024
        return Run(seconds, usage.ru_maxrss * bytes_per_unit / 1e6, output.read())
