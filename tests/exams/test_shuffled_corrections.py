import json
from pathlib import Path

QUESTION = "```values\nn in 200..900\n```\nTake << n >>.\n\n## Find it.\n\nAnswer: `n/{}`\n\nSo.\n"


def test_a_recomputed_key_follows_its_question_and_keeps_the_tolerance(cli):
    for bank, name, divisor in [("own", "a", 7), ("own", "b", 11), ("mended", "a", 17)]:
        Path(bank, "plots").mkdir(parents=True, exist_ok=True)
        Path(bank, "plots", f"{name}.md").write_text(QUESTION.format(divisor))
    section = '[[section]]\nquestions = ["plots/a", "plots/b"]'
    Path("plan.toml").write_text(f'shuffle = true\ntolerance = "2%"\n{section}')
    cli("exam", "plan.toml", "--bank", "own", "--versions", 2, "-o", "exam")
    rows, divisors = ["student,version,Q1,Q2"], {"plots/a": 17, "plots/b": 11}
    for paper in json.loads(Path("exam/instructor/key.json").read_text("utf-8"))["papers"]:
        near = (1.01 * int(x["values"]["n"]) / divisors[x["id"]] for x in paper["questions"])
        rows.append("s{0},{0},{1:.3f},{2:.3f}".format(paper["version"], *near))
    Path("typed.csv").write_text("\n".join(rows))
    Path("fix.csv").write_text("student,label,marks\neveryone,plots/a,only recomputed\n")
    options = "--overrides", "fix.csv", "--bank", Path("mended").resolve(), "--json"
    marked = json.loads(cli("grade", "exam", "typed.csv", *options).stdout)
    assert [one["total"] for one in marked["students"]] == [2, 2]
