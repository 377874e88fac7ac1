"""Every figure in docs/performance.md. `--quick` is passed on to commands.py."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

NAMES = ["commands", "solve_cases", "study", "scanning"]


def main() -> None:
    names, missed = [*NAMES, "against_pymc"] if find_spec("pymc") else NAMES, []
    for name in names:
        print(f"\n== {name}", flush=True)
        options = ["--quick"] * (name == "commands" and "--quick" in sys.argv)
        script = Path(__file__).with_name(f"{name}.py")
        missed += [name] * bool(subprocess.call([sys.executable, script, *options]))
    if names == NAMES:
        print('\nNot run: against_pymc, which needs pip install ".[benchmark]"')
    sys.exit(f"\nOver a limit, or failed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
