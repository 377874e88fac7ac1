"""Writes catalogue.md from the bank: `python docs/make_catalogue.py`."""

from collections import Counter
from itertools import groupby
from pathlib import Path

from bayesdrill.catalogue.topics import topic_title
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.questions.bank import load_bank
from bayesdrill.questions.variants import make_variant

OPENING = """# Catalogue

The bank has {count} questions: {1} at level 1, {2} at level 2 and {3} at level 3. They are
original, and written by a language model. `bayesdrill show ID --solution` works one.

An exam is named only where papers of that kind have asked the skill. Which exam is our judgement,
and no question is copied from one. `python docs/make_catalogue.py` writes this page.
"""


def catalogue() -> str:
    entries = load_bank().values()
    levels = Counter(entry.level for entry in entries)
    lines = [OPENING.format(*(levels[level] for level in range(4)), count=len(entries))]
    for topic, own in groupby(entries, lambda entry: entry.topic):
        lines += [
            f"## {topic_title(topic)}",
            "",
            f"`bayesdrill learn {topic}` prints the lesson.",
            "",
            "| ID | Skill | Level | Answers | Exam |",
            "|---|---|---|---|---|",
        ]
        for entry in own:
            kinds = dict.fromkeys(x.kind for x in make_variant(entry, SCHEMES["plain"], 0).parts)
            cells = [f"`{entry.id}`", entry.title, str(entry.level), ", ".join(kinds)]
            lines.append(f"| {' | '.join(cells)} | {', '.join(entry.seen_in)} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    Path(__file__).with_name("catalogue.md").write_text(catalogue(), "utf-8")
