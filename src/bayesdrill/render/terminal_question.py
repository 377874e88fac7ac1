"""One question, with or without its solution, for the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from bayesdrill.render.charts import chart_text
from bayesdrill.render.document import PartSolution, SheetPart, SheetQuestion
from bayesdrill.render.terminal import hanging, plain, prose_terminal, spaced
from bayesdrill.render.terminal_keys import written_answer


def question_terminal(question: SheetQuestion) -> Group:
    blocks: list[RenderableType] = [prose_terminal(question.stem)]
    blocks += [plain(chart_text(chart)) for chart in question.charts]
    blocks += map(part_terminal, question.parts)
    if question.solution:
        blocks.append(Text("Solution", "bold underline"))
        blocks += [prose_terminal(question.solution.working)] * bool(question.solution.working)
        blocks += [
            _lettered(part, spaced(_solved(part.solution)))
            for part in question.parts
            if part.solution
        ]
    return spaced(blocks)


def part_terminal(part: SheetPart) -> RenderableType:
    return _lettered(part, Group(*_asked(part)))


def _lettered(part: SheetPart, content: RenderableType) -> RenderableType:
    return hanging([(Text(f"({part.letter})", "bold"), content)]) if part.letter else content


def _asked(part: SheetPart) -> Iterator[RenderableType]:
    yield prose_terminal(part.prompt)
    if part.options:
        yield hanging((Text(f"({name})"), prose_terminal(text)) for name, text in part.options)
    yield Text(f"[{part.marks}]", "dim")


def _solved(solution: PartSolution) -> Iterator[RenderableType]:
    yield prose_terminal(solution.working)
    key = plain(f"Answer: {written_answer(solution.typeset)}", "bold")
    yield key + plain(f" {solution.notes}")
    if solution.slips:
        slips = ((plain(written_answer(x)), prose_terminal(why)) for x, why in solution.slips)
        yield Group(Text("If you got", "dim"), hanging(slips))
