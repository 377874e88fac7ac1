"""Updating a beta prior with geometric or negative binomial data."""

from bayesdrill.questions import (
    Distribution,
    Draw,
    Model,
    Number,
    Question,
    Slip,
    prior_and_posterior,
    question,
)

MODEL = Model("theta ~ Beta(a, b); misses ~ NegativeBinomial(r, theta)")
# One trial, what is done in turn, and what ends a run.
SETTINGS = [
    ("Each plant in a field has leaf curl", "plants are inspected", "diseased plant"),
    ("Each boll in a cotton crop is infested", "bolls are opened", "infested boll"),
    ("Each seedling from a cross resists rust", "seedlings are tested", "resistant seedling"),
    ("Each toss of a bent coin shows a head", "tosses are made", "head"),
]
ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth"}


@question(level=1)
def trials_until_success(draw: Draw) -> Question:
    trial, action, success = draw.choice(SETTINGS)
    a, b, r = draw.integer(2, 5), draw.integer(4, 12), draw.choice([1, 1, 1, 2, 3, 4])
    runs = draw.integer(3, 5) if r == 1 else draw.integer(2, 3)
    misses = [draw.integer(r - 1, 3 * r + 4) for _ in range(runs)]
    lengths, ordinal = [count + r for count in misses], ORDINALS[r]
    trials, successes, failures = sum(lengths), runs * r, sum(misses)
    draw.require(failures > 1)
    theta = MODEL.posterior(a=a, b=b, r=r, misses=misses)
    all_failures = "That counts every trial as a failure, though << successes >> were successes."
    return Question(
        stem=r"""
            << trial >> with probability $\theta$, independently of the others, and the prior is
            $\theta \sim << theta.prior >>$. In each of << runs >> runs, << action >> one at a time
            until the << ordinal >> << success >> appears. The lengths of the runs, counting every
            trial up to and including the last, are << lengths >>.""",
        values=locals(),
        hint="Count the successes and the failures in all the runs, and write the likelihood.",
        working="""
            Each run stops at its << ordinal >> success, so the << trials >> trials hold
            << successes >> successes and << failures >> failures. << theta.steps >>""",
        figure=prior_and_posterior(theta, "The probability, before and after the runs."),
        parts=[
            Distribution(
                r"Find the posterior distribution of $\theta$.",
                theta.distribution,
                names="A B",
                working="""
                    Successes add to the first parameter and failures to the second, which gives
                    $<< answer >>$. The same counts in a fixed number of trials would give the same
                    posterior, since the stopping rule changes only a constant factor.""",
                slips=[
                    Slip("Beta(a + successes, b + trials)", all_failures),
                    Slip("Beta(a + failures, b + successes)", "That swaps successes and failures."),
                    Slip("Beta(a + r, b + trials - r)", "That counts the successes of one run."),
                    Slip(
                        "Beta(a + successes - 1, b + failures - 1)",
                        "Those are the kernel's exponents. Each parameter is one more.",
                    ),
                ],
            ),
            Number(
                r"Find the posterior mean of $\theta$.",
                theta.mean(),
                by_hand="A/(A + B)",
                working="""
                    A beta mean is the first parameter over the sum of both:
                    $<< A >>/<< A + B >> << answer >>$.""",
                slips=[
                    Slip("A/(A + b + trials)", all_failures),
                    Slip("successes/trials", "That is the maximum likelihood estimate."),
                    Slip("(A - 1)/(A + B - 2)", "That is the posterior mode."),
                    Slip("A/B", "That divides by the second parameter, not by the sum."),
                ],
            ),
        ],
    )
