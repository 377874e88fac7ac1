"""The `diagnose` command, and the files of draws that it reads."""

import csv
import gzip
import io
import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import xlsxwriter
from conftest import CASES

from bayesdrill.chains.draw_files import read_draws
from bayesdrill.errors import BayesdrillError

MU, NORTH, SOUTH = np.random.default_rng(1).normal([[[0]], [[5]], [[9]]], 1, (3, 2, 12)).round(4)
THETA = {"North": NORTH, "South": SOUTH}
BY_SITE = {"mu": MU, "theta[North]": NORTH, "theta[South]": SOUTH}
DRAWS = list(product(range(2), range(12)))


def table(headings, rows, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows([headings, *rows])
    return text.getvalue()


def wide(*more, cells=lambda c, d: (), **dialect):
    rows = ([c, d, MU[c, d], *cells(c, d)] for c, d in DRAWS)
    return table(["chain", "draw", "mu", *more], rows, **dialect)


def stan(chain, settings="", warmup=0, adapted=True):
    rows = [f"-1,3,{int(d == 0)},{MU[chain, d]}\n" for d in range(12)]
    return (
        f"# stan_version_major = 2\n# method = sample (Default)\n{settings}"
        + "lp__,treedepth__,divergent__,theta.1.2\n"
        + "-9,1,1,99\n" * warmup
        + ("# Adaptation terminated\n# 0.5, 0.7\n" if adapted else "")
        + "".join(rows)
        + "# \n#  Elapsed Time: 0.01 seconds (Warm-up)\n"
    )


def coda(chain):
    lines = [f"{1001 + d}\t{x}\n" for one in (MU, NORTH[:, 2:]) for d, x in enumerate(one[chain])]
    return "".join(lines)


CODA_INDEX = "mu\t1\t12\nb[1,2]\t13\t22\n"
XARRAY = table(
    ["chain", "draw", "site", "mu", "theta"],
    ([c, d, k, MU[c, d], x[c, d]] for c, d in DRAWS for k, x in THETA.items()),
)


@pytest.fixture
def read(tmp_path):
    def save_and_read(*contents):
        paths = [tmp_path / f"{k}.csv" for k in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_draws(paths)

    return save_and_read


def assert_holds(draws, expected):
    assert list(draws.by_name) == list(expected)
    np.testing.assert_equal(draws.by_name, expected)


@pytest.mark.parametrize(
    "text",
    [
        wide().replace("\n", "\r\n").encode("utf-16"),
        wide(delimiter=";").replace(".", ","),
        wide(delimiter="\t"),
        wide(quoting=csv.QUOTE_ALL),
        "Run 3,,\n,,\n" + wide().replace("\n", ",\n"),
        "# " + wide(delimiter=" "),
        wide("X", "note", cells=lambda c, d: (12 * c + d, "ok")),
        wide("sweep", "step_size", "lp", cells=lambda c, d: (5 * d, 0.1, -d / 7)),
        wide("warmup", cells=lambda c, d: ["FALSE"]) + "0,-1,99,TRUE\n",
        table(["Chain", "iter", "mu"], ([c, d, MU[c, d]] for c, d in reversed(DRAWS))),
        table(["chain", "mu"], ([c, MU[c, d]] for d in range(12) for c in range(2))),
        table(
            ["", "mu", ".chain", ".iteration", ".draw"],
            ([k, MU[c, d], c + 1, d + 1, k] for k, (c, d) in enumerate(DRAWS, 1)),
        ),
        '"chain" "mu"\n' + "".join(f'"{k}" {x[0]} {MU[x]}\n' for k, x in enumerate(DRAWS, 1)),
    ],
    ids=range(13),
)
def test_a_wide_table_is_read_however_it_was_saved(read, text):
    assert_holds(read(text), {"mu": MU})


def test_a_workbook_is_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "draws.xlsx") as book:
        sheet = book.add_worksheet()
        for k, row in enumerate([["chain", "mu"], *([c, MU[c, d]] for c, d in DRAWS)]):
            sheet.write_row(k, 0, row)
    assert_holds(read_draws([tmp_path / "draws.xlsx"]), {"mu": MU})


@pytest.mark.parametrize(
    "text",
    [
        XARRAY,
        table(
            ["Iteration", "Chain", "Parameter", "value"],
            ([d + 1, c + 1, k, x[c, d]] for k, x in BY_SITE.items() for c, d in DRAWS),
        ),
        table(
            ["chain", "variable", "value"],
            ([c, k, x[c, d]] for c, d in DRAWS for k, x in BY_SITE.items()),
        ),
        table(
            ["site", ".chain", ".iteration", ".draw", ".variable", ".value"],
            (
                [site, c, d, 12 * c + d, name, x[c, d]]
                for name, site, x in [("mu", "NA", MU), *(("theta", *x) for x in THETA.items())]
                for c, d in DRAWS
            ),
        ),
        wide(
            "('theta[0]', 'North')", "('theta[1]', 'South')", cells=lambda *x: [NORTH[x], SOUTH[x]]
        ),
    ],
    ids=["xarray", "ggmcmc", "no counter", "gather_draws", "arviz"],
)
def test_each_parameter_of_a_long_table_stands_by_itself(read, text):
    assert_holds(read(text), BY_SITE)


def test_a_numbered_dimension_is_an_index_only_of_what_varies_along_it(read):
    rows = (
        [c, d, i, j, (NORTH, SOUTH)[i][c, d], MU[c, d] * j]
        for (c, d), i, j in product(DRAWS, (0, 1), (2, 4))
    )
    found = read(table(["chain", "draw", "i", "j", "a", "b"], rows))
    assert_holds(found, {"a[0]": NORTH, "a[1]": SOUTH, "b[2]": 2 * MU, "b[4]": 4 * MU})


def test_arviz_groups_give_the_posterior_and_its_divergences(read):
    headings = [
        ("posterior", "energy"),
        ("log_likelihood", "y[0]", 0),
        ("sample_stats", "diverging"),
        ("sample_stats", "scaling"),
        ("warmup_sample_stats", "diverging"),
    ]
    rows = [[c, d, MU[c, d], -1.5, d < 2, 0.3, True] for c, d in DRAWS]
    longer_warmup = [[c, 12, "", "", "", "", True] for c in range(2)]
    found = read(table(["chain", "draw", *headings], rows + longer_warmup))
    assert_holds(found, {"energy": MU})
    assert found.divergences == 4
    assert all(name in " ".join(found.notes) for name in ("log_likelihood", "scaling", "warmup"))


def test_sample_stats_may_be_a_second_file(read):
    stats = table(["chain", "draw", "diverging"], ([c, d, d == 3] for c, d in DRAWS))
    found = read(XARRAY, stats)
    assert_holds(found, BY_SITE)
    assert (found.divergences, found.divergent_share) == (2, 2 / 24)


@pytest.mark.parametrize("adapted", [True, False])
def test_stan_warmup_is_left_out_with_its_divergences(read, adapted):
    settings = (
        "#   num_samples = 35\n#   num_warmup = 10\n#   save_warmup = true\n#   thin = 3\n"
        "#   max_depth = 3\n"
    )
    found = read(*(stan(chain, settings, 4, adapted) for chain in range(2)))
    assert_holds(found, {"theta.1.2": MU})
    assert found.divergences == 2
    assert "4 rows of warm-up" in found.notes[1] and "12 draws reached" in found.notes[2]


@pytest.mark.parametrize(
    ("index", "chains", "given"),
    [
        ("CODAindex.txt", "CODAchain{}.txt", ["CODAindex.txt"]),
        ("codaIndex.txt", "coda{}.txt", ["coda1.txt", "coda2.txt"]),
        ("rats.ind", "rats{}.out", ["rats1.out", "rats2.out"]),
        ("names.txt", "run{}.txt", ["run1.txt", "names.txt", "run2.txt"]),
    ],
)
def test_coda_chains_are_named_by_their_index(tmp_path, index, chains, given):
    (tmp_path / index).write_text(CODA_INDEX)
    for chain in range(2):
        (tmp_path / chains.format(chain + 1)).write_text(coda(chain))
    assert_holds(read_draws([tmp_path / x for x in given]), {"mu": MU, "b[1,2]": NORTH[:, 2:]})


def test_a_coda_chain_that_was_not_given_is_named(cli):
    Path("CODAindex.txt").write_text(CODA_INDEX)
    for chain in range(2):
        Path(f"CODAchain{chain + 1}.txt").write_text(coda(chain))
    shown = cli("diagnose", "CODAchain1.txt", "-o", "run").stdout
    assert "Not read: CODAchain2.txt" in shown and "1, each of 10 or 12 draws" in shown


@pytest.mark.parametrize(
    ("files", "names", "chains"),
    [(["stan_1.csv", "stan_2.csv"], ["mu"], 2), (["CODAchain1.txt"], ["mu", "sigma"], 1)],
)
def test_the_command_takes_a_file_for_each_chain(cli, files, names, chains):
    found = json.loads(cli("diagnose", *(CASES / "mcmc" / x for x in files), "--json").stdout)
    assert list(found["parameters"]) == names
    assert found["notes"][0] == f"Chains: {chains}, each of 100 draws."


@pytest.mark.parametrize(
    ("heading", "usual", "odd", "problem"),
    [
        ("ratio", 1, 1, None),
        ("ratio", "NaN", "NaN", "ratio (2000 of 2000)"),
        ("ratio", 1, "-Inf", "ratio (20 of 2000)"),
        ("ratio", 1, "", "ratio (20 of 2000)"),
        ("diverging", False, True, "diverged"),
    ],
)
def test_one_faulty_column_spoils_the_verdict_but_not_the_others(cli, heading, usual, odd, problem):
    draws = np.random.default_rng(2).normal(size=2000)
    rows = ([k // 500, x, odd if k % 100 == 7 else usual] for k, x in enumerate(draws))
    Path("draws.csv").write_text(table(["chain", "mu", heading], rows))
    found = json.loads(cli("diagnose", "draws.csv", "--json").stdout)
    assert found["parameters"]["mu"]["mean"] == pytest.approx(draws.mean())
    assert found["converged"] == (problem is None)
    assert problem is None or problem in found["problems"][0]


def test_a_file_with_nothing_finite_has_not_converged(cli):
    Path("draws.csv").write_text("chain,x\n" + "1,nan\n" * 20)
    assert "NOT converged" in cli("diagnose", "draws.csv", "-o", "run").stdout


def test_a_chain_given_twice_is_flagged(read):
    assert "1 and 3 are identical" in read(stan(0), stan(1), stan(0)).problems[0]


def test_a_rising_iteration_shows_that_a_file_is_one_chain(read):
    assert_holds(read(table(["iteration", "mu"], enumerate(MU[0]))), {"mu": MU[:1]})


def test_huge_draws_are_summarised(cli):
    rows = (f"{chain},{sign}1e200\n" for chain in "12" for sign in "+-" * 10)
    Path("draws.csv").write_text("chain,x\n" + "".join(rows))
    found = json.loads(cli("diagnose", "draws.csv", "--json", "-o", "run").stdout)
    assert found["parameters"]["x"]["sd"] == pytest.approx(1e200 * (40 / 39) ** 0.5)


def test_too_few_draws_are_refused(cli):
    Path("draws.csv").write_text("chain,x\n1,2\n2,3\n")
    assert "at least 10 draws" in cli("diagnose", "draws.csv", ok=False).stderr


REFUSALS = {
    "column called chain": ["x,y\n1,2\n"],
    "needs a column": [table(["iteration", "mu"], ([d, MU[c, d]] for c, d in DRAWS))],
    "a column called": [table(["iteration", "chain1", "chain2"], zip(range(12), *MU, strict=True))],
    "row of headings": ["0.5,0.2\n0.1,0.3\n"],
    "20 in chain 1, 19 in chain 2": ["chain,x\n" + "1,2\n" * 20 + "2,3\n" * 19],
    "row 26 should have 3 cells": [wide() + "1,12\n"],
    "row 2, mu is 'oops'": [wide().replace(str(MU[0, 0]), "oops")],
    "more than one column for mu": [wide("mu", cells=lambda *x: [NORTH[x]])],
    "rows 2 and 27 are the same draw": [wide() + wide()],
    "has 1 of the table's rows": [XARRAY.rsplit("\n", 2)[0]],
    "Only one of them has North, north": [XARRAY.replace("North", "north", 1)],
    "row 2 has no value for chain": [wide().replace("mu\n", "mu\n,,kg\n")],
    "site repeats in a fixed pattern": [
        table(["chain", "site", "x"], ([c, d % 3, MU[c, d]] for c, d in DRAWS))
    ],
    "only one of them has tau": [wide(), wide("tau", cells=lambda *x: [NORTH[x]])],
    "holds several chains": [stan(0) + stan(1)],
    "variational method": [stan(0).replace("sample", "variational")],
    "does not say how long": [stan(0, "# save_warmup = 1\n", 3, adapted=False)],
    "no index is beside it": [coda(0)],
    "each of the 22 lines": [coda(0), "mu 1 12\n"],
    "out of order": [coda(0), "mu 1 11\nb 12 22\n"],
    "from_netcdf": [b"\x89HDF\r\n\x1a\n\0\0"],
    "as_draws_df": [gzip.compress(b"X\n")],
}


@pytest.mark.parametrize("message", REFUSALS)
def test_draws_that_could_be_misread_are_refused(read, message):
    with pytest.raises(BayesdrillError, match=message):
        read(*REFUSALS[message])
