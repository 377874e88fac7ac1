"""The `sample` command."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import CASES, ROOT

from bayesdrill import mcmc
from bayesdrill.errors import BayesdrillError

SHORT = ["--seed", 1, "--chains", 2, "--draws", 50, "--warmup", 50]
MODEL = "a[plot] ~ Normal(0, sd=9); count ~ Poisson(exp(a[plot])*area)"
TABLE = "plot,count,area\nA,3,1.5\nA,5,2\nB,0,1\nB,2,0.5\n"


def fit(cli, table, *options, model=MODEL, ok=True):
    Path("data.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
    return cli("sample", model, "--data", "data.csv", *SHORT, *options, ok=ok)


@pytest.mark.parametrize(
    ("model", "data", "name"),
    [
        ("eight_schools", "schools", "theta[A]"),
        ("ipomopsis", "plants", "cost_of_grazing"),
        ("kidiq", "children", "slope"),
        ("rats", "rats", "growth[30]"),
        ("corn_plateau", "corn", "aonr"),
        ("corn_site_year", "corn", "z[B,wet,4]"),
    ],
)
def test_the_examples_run_on_their_simulated_data(cli, model, data, name):
    subprocess.run([sys.executable, ROOT / "examples" / "simulate.py"], check=True)
    arguments = [ROOT / "examples" / f"{model}.txt", "--data", f"data/{data}.csv", *SHORT]
    found = json.loads(cli("sample", *arguments, "--json").stdout)
    assert set(found["parameters"][name]) == {
        *("mean", "sd", "q2.5", "q97.5", "rhat", "ess_bulk", "ess_tail", "mcse_mean")
    }
    assert abs(found["dic"] - found["waic"]) < 0.05 * found["dic"]


def test_diagnose_reads_back_what_sample_saved(cli):
    sampled = json.loads(fit(cli, TABLE, "-o", "run", "--json").stdout)
    diagnosed = json.loads(cli("diagnose", "run/draws.csv", "--json").stdout)
    assert list(diagnosed["parameters"]) == ["a[A]", "a[B]"]
    for name, figures in sampled["parameters"].items():
        assert diagnosed["parameters"][name] == pytest.approx(figures)
    assert Path("run/report.html").read_text("utf-8").count("<svg") == 6
    saved = Path("run/draws.csv").read_bytes()
    assert "new folder" in fit(cli, TABLE, "-o", "run", "--seed", 2, ok=False).stderr
    assert Path("run/draws.csv").read_bytes() == saved


def test_a_short_run_says_that_it_has_not_converged(cli):
    shown = fit(cli, TABLE, "--sampler", "metropolis", "--step", 0.001).stdout
    assert "NOT converged" in shown and "NUTS usually mixes" in " ".join(shown.split())


def test_gibbs_prints_its_conditionals_and_saves_its_steps(cli):
    model = "r[plot] ~ Gamma(2, rate=3); count ~ Poisson(r[plot]*area)"
    shown = fit(cli, TABLE, "--sampler", "gibbs", "-o", "run", model=model).stdout
    assert "Gamma(shape = 2 + sum(count), rate = 3 + sum(area))" in shown
    assert '1,r[A],,,,,,"Gamma(shape=10, rate=6.5)"' in Path("run/steps.csv").read_text()


@pytest.mark.parametrize(
    "table",
    [
        TABLE.replace("\n", "\r\n").encode("utf-16"),
        TABLE.replace(",", ";").replace(".", ","),
        "Weed survey,,\n,,\n" + TABLE.title() + ",,\n",
    ],
)
def test_a_table_as_people_save_it_gives_the_same_draws(cli, table):
    assert fit(cli, table, "--json").stdout == fit(cli, TABLE, "--json").stdout


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("area", "areas", "Did you mean areas"),
        ("count", "counts", "Did you mean counts"),
        ("A,5", "A,five", "in row 3, count is 'five'"),
        ("1.5", "(1.5)", "in row 2, area is '(1.5)'"),
        ("A,5", "A,5-3", "in row 3, count is '5-3'"),
        ("A,5", "A,", "row 3 has no value for count"),
        ("A,5", "A.,5", "both 'A' and 'A.'"),
        ("B,0", ",0", "row 4 has no value for plot"),
        ("A,5", "A,-5", "count in row 3 is impossible"),
        ("A,5", "A,2.5", "count in row 3 is impossible"),
        ("2,0.5", "2,0", "count in row 5 has zero density"),
        ("B,2,0.5", "Total,10,5", "row 5 is a 'Total' row"),
    ],
)
def test_a_faulty_table_is_refused_by_row_and_column(cli, old, new, message):
    assert message in fit(cli, TABLE.replace(old, new), ok=False).stderr


@pytest.mark.parametrize(
    ("model", "data", "mean"),
    [
        ("theta ~ Gamma(1, rate=1); y ~ Poisson(theta*e)", "column_e", 52 / 61),
        ("theta ~ Gamma(1, rate=1); m = theta*e; y ~ Poisson(m)", "column_e", 52 / 61),
        ("theta ~ Gamma(1, rate=1); y ~ Poisson(theta*pi)", "column_e", 52 / (1 + 3 * 3.14159)),
        ("theta ~ Normal(0, sd=100); y ~ Normal(theta, sd=0.1)", "hash_rows", 43),
        ("theta ~ Beta(1, 1); germinated ~ Bernoulli(theta)", "r_logical", 3 / 5),
        ("theta ~ Normal(0, sd=5); y ~ Normal(theta*Soil.pH, sd=1)", "r_dotted", 57.01 / 135.33),
    ],
)
def test_every_row_and_column_of_the_data_is_used(cli, model, data, mean):
    options = ["--data", CASES / "mcmc" / f"{data}.csv", "--sampler", "gibbs", "--seed", 1]
    found = json.loads(cli("sample", model, *options, "--warmup", 50, "--json").stdout)
    assert found["parameters"]["theta"]["mean"] == pytest.approx(mean, abs=0.05 * min(mean, 1))


def test_a_constant_stays_where_the_model_names_the_column_apart():
    table = mcmc.DataTable.of({"E": [10, 20], "y": [30, 50]})
    model = "theta ~ Gamma(1, rate=1); y ~ Poisson(theta*E*e)"
    draws = mcmc.sample(model, table, sampler="gibbs", seed=1, warmup=10, draws=200).draws
    assert draws["theta"].mean() == pytest.approx(81 / (1 + 30 * 2.71828), abs=0.02)


def test_a_dotted_column_with_a_distribution_is_observed():
    table = mcmc.DataTable.of({"Soil.pH": [6, 7], "y": [1, 2]})
    model = "m ~ Normal(0, sd=9); Soil.pH ~ Normal(m, sd=1); y ~ Normal(Soil.pH - m, sd=1)"
    assert list(mcmc.sample(model, table, seed=1, warmup=10, draws=10).draws) == ["m"]


def column_y(tmp_path, text):
    (tmp_path / "data.csv").write_text(text)
    return mcmc.read_table(tmp_path / "data.csv", ["y"]).numbers("y").tolist()


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("#,y\n#1,4\n# weighed wet\n# 2,5\n---,---\n3,6\n", [4, 5, 6]),
        ("# plot, y\nplot,y\n1,4\n", [4]),
        ("state,y\nND,4\nMN,9\nSD,5\nN,7\nMax,2\n", [4, 9, 5, 7, 2]),
        ("plot,rating,y\n1,Good,4\n2,Poor,9\n3,Average,5\n", [4, 9, 5]),
        ("plot;y\n1;1,250\n2;0,5\n", [1.25, 0.5]),
        ("y\nYes\nno\nTrue\n", [1, 0, 1]),
    ],
)
def test_rows_that_only_look_like_comments_or_summaries_are_kept(tmp_path, text, values):
    assert column_y(tmp_path, text) == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ((CASES / "mcmc" / "mean_row.csv").read_text(), "row 6 is a 'Mean' row"),
        ("plot,y\n1,4\n2,9\nStd. Dev.,3.5\n", "row 4 is a 'Std. Dev.' row"),
        ("plot,y\nA,4\nB,9\nC,1\nMedian,4\n", "row 5 is a 'Median' row"),
        ("y,note\n4,\n9,\n6.5,mean yield\n", "row 4 is a 'mean yield' row"),
        ("plot,y\nA,4\nB,9\n,13\n", "row 4 holds the total"),
        ("plot,y\n1,4\n-,-\n", "row 3 has no value for y"),
        ("x;y\n0,5;3\n2;1.500\n", "row 3, y is '1.500', which can be read in two ways"),
        ("plot;y\n1;0,5\n2;1.250\n", "row 3, y is '1.250', which can be read in two ways"),
    ],
)
def test_a_row_that_may_not_be_an_observation_is_refused(tmp_path, text, message):
    with pytest.raises(BayesdrillError, match=message):
        column_y(tmp_path, text)


def test_levels_stay_text_in_the_report_and_the_terminal(cli):
    shown = fit(
        cli, TABLE.replace("A", "<script>\x1b[2J").replace("B", "/bold"), "-o", "run"
    ).stdout
    assert "a[/bold]" in shown and "\x1b" not in shown
    assert "<script>" not in Path("run/report.html").read_text("utf-8")
