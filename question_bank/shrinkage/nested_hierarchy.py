"""Writing a nested hierarchy and naming its hyperparameters."""

from collections.abc import Collection
from itertools import combinations
from typing import NamedTuple

from bayesdrill.questions import Choice, Draw, Question, Slip, question


class Survey(NamedTuple):
    outer: str
    inner: str
    unit: str
    measure: str
    law_in_words: str
    law: str
    """With @ where the group's parameter goes."""
    link: str
    scale: str
    level: int


SURVEYS = [
    Survey(
        outer="district",
        inner="farm",
        unit="plot",
        measure="the wheat yield, in tonnes per hectare, from",
        law_in_words="normal, with known standard deviation $0.5$ and mean",
        law="N(@, 0.5^2)",
        link="",
        scale="means",
        level=4,
    ),
    Survey(
        outer="valley",
        inner="orchard",
        unit="trap",
        measure="the number of fruit flies in",
        law_in_words="Poisson, with mean",
        law=r"\text{Poisson}(@)",
        link=r"\log",
        scale="log means",
        level=2,
    ),
    Survey(
        outer="warehouse",
        inner="lot",
        unit="tray",
        measure="the number of seeds that germinate, out of $50$, in",
        law_in_words="binomial, with probability",
        law=r"\text{Binomial}(50, @)",
        link=r"\text{logit}\,",
        scale="log odds",
        level=1,
    ),
]
FAULTS = {
    "swapped": r"swaps the spread within a << survey.outer >> and that between them",
    "crossed": r"centres on $\phi_j$, though $j$ numbers the << survey.inner >>s",
    "shared": r"gives every << survey.inner >> in a << survey.outer >> the same $\theta$",
}
SYMBOLS = [r"\mu", r"\tau", r"\omega"]


def written(survey: Survey, within: str, between: str, faults: Collection[str] = ()) -> str:
    if "swapped" in faults:
        within, between = between, within
    theta = r"\theta_{i}" if "shared" in faults else r"\theta_{ij}"
    phi = r"\phi_j" if "crossed" in faults else r"\phi_i"
    return (
        rf"$y_{{ijk}} \sim {survey.law.replace('@', theta)}$; "
        rf"${survey.link}{theta} \sim N({phi}, {within}^2)$; ${phi} \sim N(\mu, {between}^2)$"
    )


@question(level=1)
def nested_hierarchy(draw: Draw) -> Question:
    survey, (within, between) = draw.choice(SURVEYS), draw.shuffle(SYMBOLS[1:])
    outers, inners, units = draw.integer(6, 15), draw.integer(3, 8), draw.integer(2, 5)
    known = draw.choice(SYMBOLS)
    value = draw.decimal(0.2, 0.6, 0.1) + (survey.level if known == r"\mu" else 0)
    first, second = (x for x in SYMBOLS if x != known)
    # Two faults, singly and together, so that the right option is not the most typical one.
    one, other = draw.sample(list(FAULTS), 2)
    group_level = "is drawn from a higher level of the model, so it needs no further prior."
    return Question(
        stem=r"""
            A survey takes << outers >> << survey.outer >>s, << inners >> << survey.inner >>s in
            each, and << units >> << survey.unit >>s from each << survey.inner >>. Let $y_{ijk}$ be
            << survey.measure >> << survey.unit >> $k$ of << survey.inner >> $j$ in
            << survey.outer >> $i$. Each << survey.inner >> has its own $\theta$, and its
            observations are << survey.law_in_words >> $\theta$.

            Within a << survey.outer >>, the << survey.inner >>s' << survey.scale >> vary normally
            about that << survey.outer >>'s own level $\phi$, with standard deviation
            $<< within >>$. These levels vary normally about $\mu$, with standard deviation
            $<< between >>$. At each stage, draws are independent given the stage above. Earlier
            surveys have fixed $<< known >> = << value >>$.""",
        values=locals(),
        hint="Write one line for each stage, and index each quantity by what it belongs to.",
        parts=[
            Choice(
                "Which is this model, if $N(m, v)$ has mean $m$ and variance $v$?",
                written(survey, within, between),
                working=r"""
                    It takes both $i$ and $j$ to name one << survey.inner >>, so its parameter is
                    $\theta_{ij}$. The << survey.scale >> vary about $\phi_i$, the level of their
                    own << survey.outer >>, with variance $<< within >>^2$. The $\phi_i$ vary about
                    $\mu$ with variance $<< between >>^2$.""",
                slips=[
                    Slip(
                        written(survey, within, between, faults),
                        f"That {', and '.join(FAULTS[x] for x in faults)}.",
                    )
                    for faults in ([one], [other], [one, other])
                ],
            ),
            Choice(
                "Which hyperparameters still need priors of their own to complete the model?",
                f"${first}$ and ${second}$",
                working=r"""
                    The model already gives distributions to the << outers*inners >> values of
                    $\theta$ and the << outers >> of $\phi$. It gives none to $\mu$, $\tau$ or
                    $\omega$, which govern those distributions. As $<< known >>$ is fixed, only
                    $<< first >>$ and $<< second >>$ need hyperpriors.""",
                slips=[
                    *(
                        Slip(f"${one}$ and ${other}$", "A fixed value needs no prior.")
                        for one, other in combinations(SYMBOLS, 2)
                        if known in (one, other)
                    ),
                    Slip(rf"${first}$ and $\phi$", rf"Each $\phi$ {group_level}"),
                    Slip(rf"${second}$ and $\phi$", rf"Each $\phi$ {group_level}"),
                    Slip(r"$\theta$ and $\phi$", rf"Each $\theta$ and each $\phi$ {group_level}"),
                ],
            ),
        ],
    )
