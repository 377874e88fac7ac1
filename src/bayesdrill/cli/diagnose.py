"""`bayesdrill diagnose`"""

from pathlib import Path

import click

from bayesdrill.cli import options, terminal
from bayesdrill.folders import save_beside_earlier


@click.command()
@click.argument("draws", type=click.Path(exists=True, path_type=Path))
@options.output_option("Save a report with plots in this folder.")
@options.json_option
def diagnose(draws: Path, output: Path | None, as_json: bool) -> None:
    """Summarise any sampler's draws, and say whether the chains can be trusted.

    DRAWS is a CSV file or workbook with a `chain` column and one column for each parameter, or a
    folder written by `sample`. Leave the warm-up out.

    \b
        bayesdrill diagnose run/draws.csv
    """
    from bayesdrill.mcmc import diagnostics
    from bayesdrill.mcmc.summaries import summarise_all
    from bayesdrill.render import chains

    by_name, divergences = diagnostics.read_draws(draws / chains.DRAWS if draws.is_dir() else draws)
    summaries = summarise_all(by_name)
    first = next(iter(by_name.values()))
    opening = ["Chains: {}, each of {} draws.".format(*first.shape)]
    problems = diagnostics.problems(summaries, divergences / first.size)
    report = chains.Report(by_name, summaries, problems, divergences, opening)
    if output:
        saved = save_beside_earlier(output / chains.REPORT, chains.report_html(report))
        terminal.notify(f"The report is in {saved}")
    if as_json:
        terminal.print_json(report.record())
    else:
        terminal.print_rich(chains.report_terminal(report))
