"""What perfect and imperfect information are worth, against their cost."""

from fractions import Fraction

from bayesdrill.questions import Choice, Draw, Number, Question, Slip, exact_text, question, table
from bayesdrill.solver import results

SETTINGS = [
    ("A seed company", "variety", "resists rice blast"),
    ("A dairy co-operative", "vaccine", "prevents mastitis"),
    ("A tea estate", "fungicide", "controls blister blight"),
    ("A potato store", "treatment", "stops sprouting"),
]
PLANS = ["Adopt it without a trial", "Decline without a trial", "Run the short trial first",
         "Run the long trial first"]  # fmt: skip


@question(level=3)
def information_value(draw: Draw) -> Question:
    firm, product, works = draw.choice(SETTINGS)
    low, keep, high = draw.integer(10, 40, 5), draw.integer(80, 140, 10), draw.integer(160, 280, 10)
    p = draw.decimal(0.3, 0.7, 0.05)
    hit, alarm = draw.decimal(0.7, 0.9, 0.05), draw.decimal(0.1, 0.3, 0.05)
    adopt, informed = p * low + (1 - p) * high, p * low + (1 - p) * keep
    now = min(adopt, Fraction(keep))
    # Joint probabilities of the state and the short trial's report.
    good_yes, bad_yes = p * hit, (1 - p) * alarm
    good_no, bad_no = p - good_yes, 1 - p - bad_yes
    yes, no = good_yes * low + bad_yes * high, (good_no + bad_no) * keep
    short, long = draw.integer(9, 32), draw.integer(18, 54)
    totals = [adopt, Fraction(keep), yes + no + short, informed + long]
    best = totals.index(min(totals))
    draw.require(now - yes - no > 2 and long > short + 5 and adopt != keep)
    draw.require(sorted(totals)[1] > totals[best] + 0.5)
    losses, prior = [[low, keep], [high, keep]], [p, 1 - p]
    reports = [[hit, 1 - hit], [alarm, 1 - alarm]]
    given = table(
        ["Loss", "It works", "It fails"], ["Adopt it", low, high], ["Decline it", keep, keep]
    )
    # What a perfect forecast saves is all in the state where today's best action is wrong.
    wrong, regret = (1 - p, high - keep) if adopt < keep else (p, keep - low)
    caught = 1 - alarm if adopt < keep else hit
    return Question(
        stem="""
            << firm >> must adopt or decline a new << product >>. It works if it << works >>, and
            on the trials so far this has probability << p >>. All amounts are in lakhs of rupees,
            and the aim is the least expected total of loss and cost.

            << given >>

            At most one more trial can be run. A long one costs << long >>, and shows for certain
            whether the << product >> works. A short one costs << short >>, and its report is either
            favourable or not. The probability of a favourable report is << hit >> if the
            << product >> works, and << alarm >> if it fails.""",
        values=locals(),
        hint="Information is worth the fall in expected loss, when you act well on each result.",
        working=r"""
            Adopting now has the expected loss
            $<< p >> \times << low >> + << 1 - p >> \times << high >> = << adopt >>$, and declining
            loses << keep >>. So the best that can be done without a trial is << now >>.""",
        parts=[
            Number(
                "Find the expected value of perfect information, before any cost.",
                results.value_of_perfect_information(losses, prior),
                decimals=2,
                by_hand="now - informed",
                working=r"""
                    Knowing the state, one adopts just when it works, and expects to lose
                    $<< p >> \times << low >> + << 1 - p >> \times << keep >> = << informed >>$. The
                    saving is $<< now >> - << informed >> << answer >>$.""",
                slips=[
                    Slip(informed, "That is the loss with the information, not the saving."),
                    Slip("max(adopt, keep) - informed", "That starts from the worse action."),
                    Slip(regret, "That is the saving in one state, not weighted by its chance."),
                    Slip("abs(adopt - keep)", "That is only the gap between the two actions."),
                ],
            ),
            Number(
                "Find the expected value of the short trial's information, before its cost.",
                results.value_of_sample_information(losses, reports, prior),
                decimals=1,
                marks=2,
                by_hand="now - yes - no",
                working=r"""
                    For each report, weight the losses by the joint probabilities of that report and
                    each state. If it is favourable, adopting gives
                    $<< good_yes >> \times << low >> + << bad_yes >> \times << high >> = << yes >>$,
                    against << (good_yes + bad_yes)*keep >> for declining. If not, adopting gives
                    $<< good_no >> \times << low >> + << bad_no >> \times << high >>
                    = << good_no*low + bad_no*high >>$, against << no >>. So one follows the report,
                    and expects to lose $<< yes >> + << no >> = << yes + no >>$. The saving is
                    $<< now >> - << yes + no >> << answer >>$.""",
                slips=[
                    Slip("yes + no", "That is the loss with the information, not the saving."),
                    Slip("wrong*caught*regret", "That ignores the harm of a misleading report."),
                    Slip("max(adopt, keep) - yes - no", "That starts from the worse action."),
                    Slip("now - yes - no - short", "That is the value after the trial's cost."),
                ],
            ),
            Choice(
                "Which course is best, once the costs are counted?",
                PLANS[best],
                working="""
                    A trial is worth running only if its value exceeds its cost. The expected totals
                    are << adopt >> for adopting, << keep >> for declining, << yes + no + short >>
                    with the short trial, and << informed + long >> with the long one.""",
                slips=[
                    Slip(plan, f"Its expected total, {exact_text(total)}, is not the least.")
                    for plan, total in zip(PLANS, totals, strict=True)
                    if plan != PLANS[best]
                ],
            ),
        ],
    )
