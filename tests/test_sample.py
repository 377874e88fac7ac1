"""The `sample` and `diagnose` commands."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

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
        ("B,0", ",0", "row 4 has no value for plot"),
        ("A,5", "A,-5", "count in row 3 is impossible"),
        ("A,5", "A,2.5", "count in row 3 is impossible"),
        ("2,0.5", "2,0", "count in row 5 has zero density"),
        ("B,2,0.5", "Total,10,5", "row 5 is a 'Total' row"),
    ],
)
def test_a_faulty_table_is_refused_by_row_and_column(cli, old, new, message):
    assert message in fit(cli, TABLE.replace(old, new), ok=False).stderr


def test_huge_draws_are_summarised(cli):
    rows = (f"{chain},{sign}1e200\n" for chain in "12" for sign in "+-" * 10)
    Path("draws.csv").write_text("chain,x\n" + "".join(rows))
    found = json.loads(cli("diagnose", "draws.csv", "--json", "-o", "run").stdout)
    assert found["parameters"]["x"]["sd"] == pytest.approx(1e200 * (40 / 39) ** 0.5)


def test_levels_stay_text_in_the_report_and_the_terminal(cli):
    shown = fit(
        cli, TABLE.replace("A", "<script>\x1b[2J").replace("B", "/bold"), "-o", "run"
    ).stdout
    assert "a[/bold]" in shown and "\x1b" not in shown
    assert "<script>" not in Path("run/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("x,y\n1,2\n", "column called chain"),
        ("chain,x\n" + "1,2\n" * 20 + "2,3\n" * 19, "20 in chain 1, 19 in chain 2"),
        ("chain,x\n1,2\n2,3\n", "at least 10 draws"),
    ],
)
def test_faulty_draws_are_refused(cli, table, message):
    Path("draws.csv").write_text(table)
    assert message in cli("diagnose", "draws.csv", ok=False).stderr
