"""`bayesdrill solve`"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click

from bayesdrill.cli import options, terminal, user_files
from bayesdrill.cli.deadline import deadline
from bayesdrill.cli.sample_advice import advising_sample, sample_advice
from bayesdrill.cli.typesetting import check_page_name, write_page
from bayesdrill.errors import BayesdrillError
from bayesdrill.notation.families import FAMILIES, usage

SECONDS = 15

EXAMPLES = {
    "Urn A has 3 red balls in 10, and urn B has 6. One is chosen at random,\n"
    "and 4 draws with replacement give 3 red. Was it urn B?": (
        "p ~ Discrete(0.3: 1/2, 0.6: 1/2); red ~ Binomial(4, p); red = 3",
        "P(p = 0.6)",
    ),
    "A screening test, 99% right either way, for a disease that 0.5% have:": (
        "P(ill) = 0.005; P(positive | ill) = 0.99; P(positive | not ill) = 0.01",
        "P(ill | positive)",
    ),
    "7 of 10 seeds germinate. Estimate the rate, and predict the next 5:": (
        "theta ~ Beta(1, 1); x ~ Binomial(10, theta); x = 7; y ~ Binomial(5, theta)",
        "mean",
        "hpd(0.95)",
        "P(y >= 4)",
    ),
    "A joint density on a triangle:": (
        "(X, Y) ~ Density(8*X*Y, 0 < X < Y < 1)",
        "E(X | Y = 3/4)",
    ),
    "Two estimators from a sample of any size, with no prior:": (
        "theta > 0; x[1..n] ~ Uniform(0, theta)",
        "mse(max(x), theta)",
        "mse(2*xbar, theta)",
    ),
    "A formula, from symbols left free:": (
        "lambda ~ Gamma(a, rate=b); y ~ Poisson(lambda); y = Summary(n=n, mean=ybar)",
        "estimate((lambda - d)^2/lambda)",
    ),
}


def _families_and_examples() -> str:
    families = ", ".join(usage(name).replace(" ", "\xa0") for name in FAMILIES)
    blocks = [f"Families: {families}. Add lower= or upper= to truncate one."]
    for story, (model, *queries) in EXAMPLES.items():
        finds = " ".join(f'--find "{query}"' for query in queries)
        blocks.append(f'\b\n{story}\n  bayesdrill solve "{model}" {finds}')
    return "\n\n".join(blocks)


@click.command(epilog=_families_and_examples())
@click.argument("model")
@click.option("--find", "queries", multiple=True, metavar="QUERY", help="What to find. Repeat it.")
@options.output_file_option(
    "Also typeset it, with a figure, as FILE.pdf or FILE.html.", required=False
)
@options.json_option
def solve(model: str, queries: tuple[str, ...], output: Path | None, as_json: bool) -> None:
    """Work a problem step by step. Each answer is checked by a second route.

    MODEL is the text, or a file that holds it. Statements end at ; or a new line. `~` gives a
    distribution, and `=` gives data: a number, a [list], or Summary(n=, mean=, sd=).

    \b
    Queries: mean median mode var sd quantile(p) interval(p) hpd(p) evidence
      P(theta > 0.5) E(1/theta) bayes_factor(theta > 0.5) conditional(mu)
      With the action d: estimate(LOSS) risk(RULE, LOSS) bayes_risk(LOSS)
      posterior prior density(y) density(y = 2) cov(a, b) corr(a, b)
      mle(theta) mom(theta) information(theta) crlb(theta^2)
      bias(max(x), theta) mse(2*xbar, theta) power(theta = 1, theta = 2, 0.05)
      Among several unknowns, say which: mean(mu), interval(mu, 0.95).
      A query may end in a condition: E(X | Y = 2), var(X | X < Y).
    """
    from bayesdrill.render import solution as document
    from bayesdrill.render.terminal import sections_terminal
    from bayesdrill.solver import solution

    check_page_name(output)
    text = user_files.model_text(model)

    guard = partial(_guarded, model, text)
    solved = solution.solve(text, queries, guard)
    refused = "\n".join(f"Cannot find {x.text}. {x.reason}" for x in solved.refusals)
    has_answers = not queries or len(solved.refusals) < len(queries)
    if not (has_answers or as_json):
        raise BayesdrillError(refused)
    with guard():
        record = document.solution_record(solved)
        sections = document.solution_sections(solved, bool(output)) if output or not as_json else []
    if not solved.results and (advice := sample_advice(model, text)):
        terminal.notify(advice)
    if output and has_answers:
        write_page(output, "solve", "Worked solution", sections)
        terminal.notify(f"The solution is in {output}")
    if as_json:
        terminal.print_json(record)
    else:
        terminal.print_rich(
            sections_terminal((section.title, section.text) for section in sections)
        )
    if refused:
        raise BayesdrillError(refused)


@contextmanager
def _guarded(argument: str, text: str) -> Iterator[None]:
    """A model can take SymPy or floating point anywhere, and the user can only try another."""
    try:
        time_limit = deadline(SECONDS, f"The solver gave up after {SECONDS} seconds.")
        with advising_sample(argument, text), time_limit:
            yield
    except BayesdrillError:
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"[:200]
        raise BayesdrillError(f"The solver cannot work this out. It failed with {cause}") from error
