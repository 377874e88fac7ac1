"""`bayesdrill sample`"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bayesdrill.cli import options, terminal, user_files
from bayesdrill.folders import create_file, make_folder, refuse_if_taken

if TYPE_CHECKING:
    from bayesdrill.mcmc.runner import Fit


@click.command()
@click.argument("model")
@options.file_option(
    "--data",
    help="A CSV file or workbook, whose columns are names in the model.",
)
@click.option(
    "--sampler",
    default="nuts",
    type=click.Choice(["nuts", "metropolis", "gibbs"], case_sensitive=False),
    help="By default nuts, the No-U-Turn Sampler.",
)
@click.option(
    "--chains",
    default=4,
    metavar="N",
    type=click.IntRange(1, 64),
    help="How many chains: 4 by default.",
)
@click.option(
    "--draws",
    default=1000,
    metavar="N",
    type=click.IntRange(10),
    help="How many draws to keep in each chain: 1000 by default.",
)
@click.option(
    "--warmup",
    default=1000,
    metavar="N",
    type=click.IntRange(0),
    help="How many iterations to drop from the start of each chain: 1000 by default.",
)
@click.option(
    "--thin", default=1, metavar="N", type=click.IntRange(1), help="Keep only every Nth draw."
)
@click.option("--step", type=float, metavar="SD", help="For Metropolis: a fixed, untuned step.")
@click.option(
    "--acceptance",
    default=0.9,
    metavar="P",
    type=click.FloatRange(0.5, 0.999),
    help="For NUTS: the acceptance rate to tune for, 0.9 by default.",
)
@options.seed_option(bits=16)
@options.output_option("Save the draws, and a report with plots, in this folder.")
@options.json_option
def sample(
    model: str, data: Path | None, output: Path | None, as_json: bool, **settings: Any
) -> None:
    """Fit a model by Markov chain Monte Carlo (MCMC). It says if the chains can be trusted.

    MODEL is the text, or a file, in the notation of `solve`. With --data, columns are names, and
    z[school] has one entry for each level of the column `school`:

    \b
        mu ~ Normal(0, sd=5);  tau ~ HalfCauchy(5);  z[school] ~ Normal(0, sd=1)
        theta[school] = mu + tau*z[school];  y ~ Normal(theta[school], sd=sigma)

    \b
        bayesdrill sample model.txt --data schools.csv -o run
    """
    from bayesdrill.chains.data_table import read_table
    from bayesdrill.mcmc import assessment, runner
    from bayesdrill.mcmc.program import Program
    from bayesdrill.render import chains

    if options.was_given("acceptance") and settings["sampler"] != "nuts":
        raise click.UsageError("--acceptance is for --sampler nuts.")
    program = Program(user_files.model_text(model))
    table = read_table(data, program.names) if data else None
    if output:
        refuse_if_taken(output, (chains.DRAWS, chains.REPORT, chains.STEPS), "run")
    with _progress(settings["warmup"] + settings["draws"] * settings["thin"]) as advance:
        fit = runner.sample(program, table, progress=advance, **settings)
    summaries, problems = assessment.assess(fit)
    found = assessment.criteria_of(fit)
    report = chains.Report(
        fit.draws, summaries, problems, fit.divergences, _opening(fit, settings), found
    )
    if output:
        files = {
            chains.DRAWS: chains.draws_csv(fit.draws, fit.divergent),
            chains.REPORT: chains.report_html(report),
        }
        files |= {chains.STEPS: chains.steps_csv(fit.log)} if fit.log else {}
        make_folder(output)
        for name, content in files.items():
            create_file(output / name, content)
        terminal.notify(f"Saved in {output}: {', '.join(files)}")
    if not as_json:
        terminal.print_rich(chains.report_terminal(report))
        return
    values = {name: found[name].value if name in found else None for name in ("dic", "waic", "loo")}
    more = {"criteria": found, "conditionals": fit.conditionals, "seed": settings["seed"]}
    terminal.print_json({**report.record(), **values, **more})
    if problems:
        terminal.notify("\n".join([report.verdict, *problems]))


@contextmanager
def _progress(iterations: int) -> Iterator[Callable[[], object]]:
    if not sys.stderr.isatty():
        terminal.notify(f"Sampling {iterations} iterations in each chain...")
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        yield partial(bar.advance, bar.add_task("Sampling", total=iterations))


def _opening(fit: "Fit", settings: dict[str, Any]) -> list[str]:
    layout = fit.target.layout
    roles = {
        "Unknown": [x for x in layout.sites if not x.is_observed],
        "Observed": [x for x in layout.sites if x.is_observed],
        "Predicted": layout.predictions,
    }
    lines = []
    for role, sites in roles.items():
        sizes = (
            round(len(x.frame.labels) if x.weights is None else x.weights.sum()) for x in sites
        )
        shown = [x.name + f" ({n})" * (n > 1) for x, n in zip(sites, sizes, strict=True)]
        if shown or role != "Predicted":
            lines.append(f"{role}: {', '.join(shown) or 'nothing'}.")
    lines.append(
        "Sampler {sampler}, seed {seed}: {chains} chains of {draws} draws, after {warmup} of "
        "warm-up.".format(**settings)
    )
    if fit.conditionals:
        lines.append("Full conditionals, where a sum runs over the rows that hold the unknown:")
    return lines + [f"  {name} | the rest: {text}" for name, text in fit.conditionals.items()]
