"""`bayesdrill diagnose`"""

from pathlib import Path

import click

from bayesdrill.cli import options, terminal
from bayesdrill.folders import save_beside_earlier


@click.command()
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, path_type=Path),
)
@options.output_option("Save a report with plots in this folder.")
@options.json_option
def diagnose(files: tuple[Path, ...], output: Path | None, as_json: bool) -> None:
    """Summarise any sampler's draws, and check its chains.

    FILE is a table with a `chain` column, a CmdStan CSV file, a CODA file from JAGS or BUGS, a CSV
    export from PyMC or ArviZ, or a folder written by `sample`. Several files are several chains.

    \b
        bayesdrill diagnose run/draws.csv
        bayesdrill diagnose output_1.csv output_2.csv
        bayesdrill diagnose CODAindex.txt
    """
    from bayesdrill.chains import diagnostics
    from bayesdrill.chains.draw_files import read_draws
    from bayesdrill.chains.summaries import summarise_all
    from bayesdrill.render import chains

    draws = read_draws([path / chains.DRAWS if path.is_dir() else path for path in files])
    summaries = summarise_all(draws.by_name)
    problems = diagnostics.problems(summaries, draws.divergent_share) if summaries else []
    problems += draws.problems
    report = chains.Report(draws.by_name, summaries, problems, draws.divergences, draws.notes)
    if output:
        saved = save_beside_earlier(output / chains.REPORT, chains.report_html(report))
        terminal.notify(f"The report is in {saved}")
    if as_json:
        terminal.print_json({**report.record(), "notes": draws.notes})
    else:
        terminal.print_rich(chains.report_terminal(report))
