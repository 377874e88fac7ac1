"""The class report."""

import json
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from bayesdrill.marking.marks import FILLER

WHYS = {"mode": "You took the peak.", "range": FILLER, "sum": "You did not divide."}


def paper(version, order, options):
    slips = [
        {"answer": x, "why": WHYS[y]} for x, y in zip("ABCD", options, strict=True) if y in WHYS
    ]
    pick = {
        "kind": "choice",
        "answer": "ABCD"[options.index("mean")],
        "options": options,
        "slips": slips,
    }
    parts = {
        "hard": pick,
        "easy": {"kind": "number", "answer": "3"},
        "bad": {"kind": "number", "answer": "5"},
    }
    labelled = list(zip(["Q1", "Q2", "Q3"], order, strict=True))
    return {
        "version": version,
        "parts": [
            {"label": k, "marks": 1, "question": f"t/{x}", "prompt": f"Do the {x} one.", **parts[x]}
            for k, x in labelled
        ],
        "questions": [{"label": k, "id": f"t/{x}", "stem": f"The {x} stem."} for k, x in labelled],
    }


@pytest.fixture
def report(cli):
    papers = [
        paper("A", ["bad", "easy", "hard"], ["mean", "mode", "range", "sum"]),
        paper("B", ["hard", "bad", "easy"], ["sum", "range", "mean", "mode"]),
    ]
    Path("key.json").write_text(json.dumps({"format": 1, "scheme": "plain", "papers": papers}))
    Path("overrides.csv").write_text("student,label,marks,reason\neveryone,t/bad,drop,A misprint")
    rows = ["a,A,1,3,B", "b,B,D,1,3", "c,B,B,1,4", "d,A,1,3,A", "e,A,1,three,", "f,B,A,,"]
    Path("sheet.csv").write_text("\n".join(["student,version,Q1,Q2,Q3", *rows]))
    cli("grade", ".", "sheet.csv", "--key-is-right", "-o", "out")
    return BeautifulSoup(Path("out/report.html").read_text("utf-8"), "html.parser")


def texts(node, selector):
    return [" ".join(x.get_text(" ").split()) for x in node.select(selector)]


def test_each_item_is_counted_wherever_it_stood_and_the_weakest_comes_first(report):
    hard, easy, bad = report.select(".review")
    assert texts(hard, "h3") == ["Q3 on version A: a mean mark of 0.17 out of 1 t/hard"]
    assert texts(hard, ".restated, .prompt") == ["The hard stem.", "Do the hard one."]
    assert texts(hard, ".counts span") == ["1 right", "4 wrong", "1 blank"]
    assert texts(hard, "li small") == ["key 1 chose it", "2 chose it", "1 chose it", "1 chose it"]
    assert texts(hard, "dt") == ["2", "1", "1"]
    assert texts(hard, "dd")[:2] == [WHYS["mode"], WHYS["sum"]] and FILLER not in report.text
    assert texts(easy, ".counts span") == ["3 right", "1 wrong", "1 blank", "1 awaiting a mark"]
    assert "dropped" in bad.h3.text and "A misprint" in bad.text and not bad.select(".counts")


def test_equal_totals_share_a_rank_and_a_provisional_one_has_none(report):
    ranks = [row.split()[:3] for row in texts(report, ".ranks tr")[1:]]
    assert list(map("".join, ranks)) == ["1d2", "2a1", "2b1", "4c0", "4f0", "–e0"]
