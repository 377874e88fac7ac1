import json
from pathlib import Path

import pytest


@pytest.fixture
def plan(cli):
    def written(question, tolerance='"5%"'):
        Path("own/plots").mkdir(parents=True)
        Path("own/plots/yield.md").write_text(question)
        section = '[[section]]\nquestions = ["plots/yield"]'
        Path("plan.toml").write_text(f"tolerance = {tolerance}\n{section}")

    return written


@pytest.mark.parametrize(
    ("question", "ends"),
    [
        ("Find it.\n\nAnswer: 0.400", ["0.380", "0.420"]),
        ("Find it.\n\nAnswer: -0.400", ["-0.420", "-0.380"]),
        ("The prior mean is 0.39. Find it.\n\nAnswer: 0.400", ["0.396", "0.420"]),
        ("Find it.\n\nAnswer: 0.990", ["0.941", "0.994"]),
        ("Find it.\n\nAnswer: 0.30 to 0.50", ["0.3", "0.5"]),
        ("Count them.\n\nAnswer: 400", ["400", "400"]),
    ],
)
def test_a_range_grows_by_the_share_but_not_to_a_wrong_number(cli, plan, question, ends):
    plan(question)
    cli("worksheet", "--blueprint", "plan.toml", "--bank", "own", "--format", "html", "-o", "w")
    assert json.loads(Path("w/key.json").read_text())["papers"][0]["parts"][0]["range"] == ends
    assert 'tolerance = "5%"' in Path("w/blueprint.toml").read_text()


def test_an_exam_accepts_a_near_miss_and_still_names_a_slip(cli, plan):
    plan("Find it.\n\nAnswer: 0.400\n\nSo.\n\n- `0.411` You forgot the prior.\n")
    cli("exam", "plan.toml", "--bank", "own", "--versions", 1, "-o", "exam")
    typed = ["0.379", "0.38", "0.404", "0.406", "0.411"]
    Path("typed.csv").write_text("student,Q1\n" + "".join(f"s{x},{x}\n" for x in typed))
    marked = json.loads(cli("grade", "exam", "typed.csv", "--json").stdout)["students"]
    assert [one["total"] for one in marked] == [0, 1, 1, 0, 0]
    assert marked[-1]["parts"][0]["slip"] == "You forgot the prior."


@pytest.mark.parametrize("tolerance", ["0.02", "2", '"11%"', '"-1%"', '"wide"'])
def test_a_tolerance_must_be_a_small_percentage(cli, plan, tolerance):
    plan("", tolerance)
    assert 'such as "2%"' in cli("exam", "plan.toml", "--versions", 1, ok=False).stderr
