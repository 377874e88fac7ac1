"""Exchangeability and de Finetti's theorem."""

from bayesdrill.questions import Draw, Multi, Question, question

EXCHANGEABLE = {
    """The colours of three balls drawn at random, without replacement, from an urn with
    << red >> red and << white >> white.""": """
        Reordering the colours only reorders the numerators in the product of probabilities. The
        draws are dependent, but exchangeable.""",
    """The colours of three random draws from an urn with << white >> red balls and << red >>
    white, if each ball is put back with another of its colour.""": """
        In this Pólya urn, a sequence's probability depends only on how many are red.""",
    r"""Whether each of << n >> seeds germinates, if they do so independently given their lot's
    rate $\theta$, which has a beta prior.""": r"""
        Given $\theta$ every order is equally likely, and averaging over $\theta$ keeps that.""",
    """The yields of << n >> plots, each the sum of one shared random season effect and its own
    error, if all these terms are independent and the errors share one distribution.""": """
        The shared effect makes them dependent, but it treats every plot alike.""",
    """Three jointly normal weights with equal means and variances, and correlation $-<< rho >>$
    between every pair.""": """
        Reordering changes neither the means nor the covariances, which fix a normal law.""",
}
NOT_EXCHANGEABLE = {
    """Whether each of two seeds germinates, if they do so independently with probabilities
    $<< p >>$ and $<< rho >>$.""": """
        Exchangeable variables must share one distribution. Independence is not enough.""",
    """Three jointly normal yields with equal means and variances, where plots $i$ and $j$ in a
    row have correlation $<< p >>^{|i - j|}$.""": """
        Plots 1 and 2 have correlation $<< p >>$, but plots 1 and 3 have $<< p^2 >>$.""",
    """Whether each of three days is wet, if the first is wet with probability $1/2$ and each day,
    whatever came earlier, matches the day before with probability $<< p >>$.""": """
        Wet, wet, dry has probability $<< p*(1 - p)/2 >>$, but wet, dry, wet has
        $<< (1 - p)^2/2 >>$.""",
    """The running totals of moths in a trap over << n >> nights, if the nightly catches are
    independent Poisson counts with mean << red >>.""": """
        The nightly catches are exchangeable, but their totals have rising means.""",
    """The averages of two independent samples, of << n >> and << n + red >> plots, from one
    normal population.""": "They share a mean, but their variances differ.",
}
TRUE = {
    """Any infinite exchangeable sequence is a mixture of sequences of independent Bernoulli
    trials, each with a constant probability.""": """
        This is de Finetti's theorem. The mixing distribution plays the part of a prior.""",
    "In an infinite exchangeable sequence, no two terms are negatively correlated.": r"""
        Their covariance is the variance of $\theta$ under the mixing distribution.""",
    "In an infinite exchangeable sequence, the proportion of ones converges almost surely.": r"""
        Given $\theta$, the strong law applies. The limit is $\theta$, which may be random.""",
    "The joint law of an infinite exchangeable sequence fixes its mixing distribution.": r"""
        $P(X_1 = \dots = X_k = 1)$ is its $k$th moment, and on $[0, 1]$ the moments fix it.""",
    "For $n$ exchangeable terms, all orders of $k$ ones and $n - k$ zeros are equally likely.": """
        Any one such order is a permutation of any other.""",
}
FALSE = {
    """Any finite exchangeable sequence is a mixture of sequences of independent Bernoulli trials,
    each with a constant probability.""": """
        The theorem needs an infinite sequence. If $(0, 1)$ and $(1, 0)$ each have probability
        $1/2$, the covariance is negative, which no such mixture gives.""",
    "The mixing distribution in de Finetti's theorem is a beta distribution.": """
        It can be any distribution on $[0, 1]$, such as one on just two points.""",
    "In an infinite exchangeable sequence, the terms are independent of one another.": r"""
        They are independent given $\theta$. Under a uniform prior, $P(X_1 = X_2 = 1)$ is $1/3$,
        not $1/4$.""",
    """De Finetti's representation holds for any infinite sequence whose terms are identically
    distributed.""": """
        Toss a fair coin for $X_1$ and then alternate. Each term has the same distribution, but
        $X_1 = X_3$ always and $X_1 = X_2$ never, so the terms are not exchangeable.""",
    "For an infinite exchangeable sequence, $P(X_1 = 1)$ fixes the mixing distribution.": """
        It fixes only the mean. A uniform prior and a point mass at $1/2$ both give $1/2$.""",
}


@question(level=2)
def exchangeability_claims(draw: Draw) -> Question:
    red, white, n = draw.integer(3, 6), draw.integer(7, 12), draw.integer(4, 10)
    p, rho = draw.decimal(0.6, 0.9, 0.1), draw.decimal(0.1, 0.4, 0.1)
    return Question(
        stem="""
            Random variables are exchangeable if every reordering of them has the same joint
            distribution. An infinite sequence is exchangeable if every finite part of it is.""",
        values=locals(),
        hint="""
            Swap two labels and ask whether any probability changes. For the claims, recall just
            what de Finetti's theorem assumes, and try very small examples.""",
        parts=[
            Multi("Which of these are exchangeable?", true=EXCHANGEABLE, false=NOT_EXCHANGEABLE),
            Multi(
                r"Each of $X_1, X_2, \ldots$ is 0 or 1. Which of these are always true?",
                true=TRUE,
                false=FALSE,
            ),
        ],
    )
