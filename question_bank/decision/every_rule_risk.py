"""Admissible, minimax and Bayes rules from a risk table."""

from fractions import Fraction

from bayesdrill.questions import (
    Choice,
    Draw,
    Multi,
    Number,
    Question,
    Slip,
    Statement,
    exact_text,
    question,
    table,
)
from bayesdrill.solver import results

# The subject, its good and bad states, the actions that suit them, and the evidence. The second
# action gives the subject up, which is why it loses more in the good state than in the bad.
SETTINGS = [
    ("An orange tree", "healthy", "diseased", "Keep", "Fell", "a leaf test's reading"),
    ("A seed lot", "sound", "weak", "Sow", "Discard", "a conductivity reading"),
    ("A cow", "healthy", "infected", "Keep", "Cull", "the cell count of her milk"),
    ("A bin of grain", "sound", "mouldy", "Store", "Dump", "a probe's reading"),
]
OUTCOMES = ["Low", "Medium", "High"]


@question(level=3)
def every_rule_risk(draw: Draw) -> Question:
    subject, good, bad, rest, act, evidence = draw.choice(SETTINGS)
    needless, missed, treated = draw.integer(6, 24), draw.integer(8, 20), draw.integer(1, 3)
    losses, p = [[0, needless], [missed, treated]], draw.decimal(0.2, 0.7, 0.05)
    tenths = [draw.choice([(7, 2, 1), (6, 3, 1), (5, 3, 2), (5, 4, 1)]) for _ in range(2)]
    chances = [[Fraction(x, 10) for x in row] for row in (tenths[0], tenths[1][::-1])]
    minimax, *tied = results.minimax_rules(losses, chances)
    bayes, *also_tied = results.bayes_rules(losses, chances, [1 - p, p])
    draw.require(not tied and not also_tied)
    verified = results.rule_risks(losses, chances)
    admissible = results.admissible_rules(losses, chances)
    names = {rule: rf"$\delta_{i}$" for i, rule in enumerate(draw.shuffle(verified), 1)}
    risks = {rule: [x.as_fraction() for x in verified[rule]] for rule in names}
    worst = {rule: max(risk) for rule, risk in risks.items()}
    mean = {rule: (1 - p) * first + p * second for rule, (first, second) in risks.items()}
    asked = draw.choice([rule for rule in names if len(set(rule)) == 2])
    asked_name = names[asked]
    q_good, q_bad = (sum(x * a for x, a in zip(row, asked, strict=True)) for row in chances)

    def claim(rule: tuple[int, ...]) -> Statement:
        first, second = risks[rule]
        better = [x for x in admissible if risks[x][0] <= first and risks[x][1] <= second]
        rival = "No other rule" if rule in admissible else f"The rule {names[better[0]]}"
        why = f"{rival} has a smaller risk in one state and no greater risk in the other."
        return Statement(f"{names[rule]} is admissible.", rule in admissible, why)

    given = table(
        ["State", f"Loss: {rest}", f"Loss: {act}", *(f"P({x})" for x in OUTCOMES)],
        [good.capitalize(), *losses[0], *chances[0]],
        [bad.capitalize(), *losses[1], *chances[1]],
    )
    rules = table(["Rule", *OUTCOMES], *([names[x], *((rest, act)[a] for a in x)] for x in names))
    rows: list[list[str | Fraction]] = [[names[x], *risks[x], worst[x], mean[x]] for x in names]
    summary = table(
        ["Rule", f"Risk if {good}", f"Risk if {bad}", "Greatest risk", "Bayes risk"], *rows
    )
    return Question(
        stem="""
            << subject >> is either << good >> or << bad >>. One of two actions is chosen after
            seeing whether << evidence >> is low, medium or high. For each state, the table gives
            the actions' losses, in thousands of rupees, and the probabilities of the three results.

            << given >>

            These are the eight non-randomised rules. Compare them only with one another.

            << rules >>""",
        values=locals(),
        hint="Tabulate each rule's risk in both states. Every part can be read from that table.",
        working="""
            In each state, a rule's risk is the loss of the action that it takes on each result,
            weighted by that result's probability. Its Bayes risk weights the two risks by
            << 1 - p >> and << p >>.

            << summary >>""",
        parts=[
            Number(
                "Find the risk of << asked_name >> in the << bad >> state, in thousands of rupees.",
                verified[asked][1],
                decimals=2,
                by_hand="(1 - q_bad)*missed + q_bad*treated",
                working=r"""
                    In that state the rule says "<< act >>" with probability << q_bad >>, so its
                    risk is $<< 1 - q_bad >> \times << missed >> + << q_bad >> \times << treated >>
                    << answer >>$.""",
                slips=[
                    Slip("(1 - q_bad)*missed", "The right action has a loss too."),
                    Slip("(1 - q_good)*missed + q_good*treated", "That uses the wrong row."),
                    Slip("(1 - q_bad)*missed + q_bad*needless", "That mixes the states' losses."),
                    Slip(p * risks[asked][1], "That multiplies by the prior. Risk uses none."),
                ],
            ),
            Multi("Which of these statements are true?", [claim(rule) for rule in names]),
            Choice(
                "Which rule is minimax?",
                names[minimax],
                working=f"{names[minimax]} has the smallest entry in the column of greatest risks.",
                slips=[
                    Slip(names[x], f"Its greatest risk, {exact_text(worst[x])}, is not the least.")
                    for x in sorted(names, key=worst.__getitem__)[1:4]
                ],
            ),
            Choice(
                "The << bad >> state has prior probability << p >>. Which is the Bayes rule?",
                names[bayes],
                working=f"{names[bayes]} has the smallest entry in the column of Bayes risks.",
                slips=[
                    Slip(names[x], f"Its Bayes risk, {exact_text(mean[x])}, is not the least.")
                    for x in sorted(names, key=mean.__getitem__)[1:4]
                ],
            ),
        ],
    )
