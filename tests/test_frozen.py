"""Files that a release stored. They are never regenerated: each later version must open them."""

import json
import shutil

from conftest import ROOT

FROZEN = ROOT / "tests" / "frozen"


def test_a_history_and_a_pages_saved_progress(cli):
    shutil.copy(FROZEN / "history-1.sqlite", "mine.db")
    options = ["--history", "mine.db", "--import", FROZEN / "progress-1.json", "--json"]
    report = json.loads(cli("progress", *options).stdout)
    counts = {x["topic"]: (x["right"], x["answers"]) for x in report["topics"] if x["answers"]}
    assert counts == {"bayes-rule": (0, 3), "conjugate": (1, 2)}
    assert report["slips"][0]["slip"] == "That uses a flat prior, not the one given."


def test_overrides_kept_beside_a_key(cli):
    def student():
        result = cli("grade", ".", ROOT / "answers" / "responses.csv", "--json")
        return json.loads(result.stdout)["students"][2]

    shutil.copy(ROOT / "answers" / "key.json", ".")
    before = student()
    shutil.copy(ROOT / "answers" / "review.csv", "overrides.csv")
    assert before["provisional"] and not student()["provisional"]
    assert student()["total"] == before["total"] + 1


def test_corrected_and_recomputed_keys(cli):
    folder = FROZEN / "corrected"
    marked = json.loads(cli("grade", folder, folder / "responses.csv", "--json").stdout)
    verdicts = [[part["verdict"] for part in one["parts"]] for one in marked["students"]]
    assert verdicts == [["right", "right"], ["right", "right"], ["wrong", "wrong"]]


def test_an_exam_folder(cli):
    term = ROOT / "answers" / "term"
    marked = json.loads(cli("grade", term / "issued", term / "responses.csv", "--json").stdout)
    assert [student["total"] for student in marked["students"]] == [8.25, 9, 0, 7, 10]
