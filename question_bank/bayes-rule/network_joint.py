"""Joint probabilities in a small Bayesian network."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import product
from math import prod

from bayesdrill.questions import Draw, Model, Number, Question, Slip, exact_text, question

# Every network below is a special case. A name such as c10 is P(c = 1 given a = 1 and b = 0).
MODEL = Model("""
    a ~ Bernoulli(root)
    b ~ Bernoulli(b0*(1 - a) + b1*a)
    c ~ Bernoulli((c00*(1 - b) + c01*b)*(1 - a) + (c10*(1 - b) + c11*b)*a)
    d ~ Bernoulli((d00*(1 - c) + d01*c)*(1 - b) + (d10*(1 - c) + d11*c)*b)
""")
MODEL_PARENTS = {"b": "a", "c": "ab", "d": "bc"}
COLLIDER = {"a": "", "b": "", "c": "ab", "d": "c"}
DIAMOND = {"a": "", "b": "a", "c": "a", "d": "bc"}
TREE = {"a": "", "b": "a", "c": "b", "d": "b"}
# Each node's parents, the node to be summed out, the nodes' letters, and what they stand for.
SETTINGS = [
    (COLLIDER, "c", "HSBL", "a humid season, a susceptible variety, blight and a loss of yield"),
    (DIAMOND, "b", "RWSF", "heavy rain, waterlogging, slug damage and a failed sowing"),
    (TREE, "b", "GVYT", "greenfly on a plant, a virus, yellow leaves and a positive test"),
    (COLLIDER, "c", "UVWZ", "four events"),
    (DIAMOND, "c", "UVWZ", "four events"),
]
LOW, HIGH = range(1, 5), range(6, 10)
State = Mapping[str, int]


class Network:
    """Binary nodes a to d, in which a parent that is 1 makes its child likelier to be 1."""

    def __init__(self, parents: Mapping[str, str], letters: str, draw: Draw) -> None:
        self.parents, self.letters = parents, dict(zip("abcd", letters, strict=True))
        self.tables = {}
        for node, above in parents.items():
            low, high = (sorted(draw.sample(half, len(above))) for half in (LOW, HIGH))
            tenths = low + high or [draw.choice([2, 3, 4, 6, 7])]
            rows = zip(product((0, 1), repeat=len(above)), tenths, strict=True)
            self.tables[node] = {row: Fraction(x, 10) for row, x in rows}

    def entry(self, node: str, state: State) -> Fraction:
        return self.tables[node][tuple(state[x] for x in self.parents[node])]

    def factors(self, state: State, nodes: Iterable[str] = "abcd") -> list[Fraction]:
        return [self.entry(x, state) if state[x] else 1 - self.entry(x, state) for x in nodes]

    def chance(self, known: State) -> Fraction:
        return Fraction(sum(prod(self.factors(x)) for x in states("abcd") if {**x, **known} == x))

    def text(self, state: State) -> str:
        return ", ".join(f"{self.letters[x]} = {state[x]}" for x in sorted(state))

    def conditional(self, node: str, state: State) -> str:
        given = self.text({x: state[x] for x in self.parents[node]})
        return f"P({self.text({node: state[node]})}" + (rf" \mid {given})" if given else ")")

    def multiplied(self, state: State) -> str:
        return r" \times ".join(map(exact_text, self.factors(state)))

    def listing(self) -> str:
        def row(node: str, state: State) -> str:
            value = exact_text(self.entry(node, state))
            return f"${self.conditional(node, {**state, node: 1})} = {value}$"

        return "\n".join(
            "- " + "; ".join(row(node, state) for state in states(above))
            for node, above in self.parents.items()
        )

    def numbers(self) -> dict[str, Fraction]:
        return {"root": self.entry("a", {})} | {
            node + "".join(map(str, state.values())): self.entry(node, state)
            for node, above in MODEL_PARENTS.items()
            for state in states(above)
        }


def states(nodes: str) -> list[dict[str, int]]:
    return [dict(zip(nodes, row, strict=True)) for row in product((0, 1), repeat=len(nodes))]


def flipped(state: State, nodes: str) -> dict[str, int]:
    return {x: 1 - value if x in nodes else value for x, value in state.items()}


@question(level=3, seen_in=["gate"], alone="abc")
def network_joint(draw: Draw) -> Question:
    parents, hidden, letters, meanings = draw.choice(SETTINGS)
    net = Network(parents, letters, draw)
    state = draw.choice([x for x in states("abcd") if 0 < sum(x.values()) < 4])
    three = {x: value for x, value in state.items() if x != hidden}
    two = {x: value for x, value in three.items() if x != "a"}
    prior, other_term = net.chance({"a": state["a"]}), net.chance(flipped(state, hidden))
    rival = net.chance(flipped(three, "a"))
    draw.require(net.chance(state) > 0.005 and other_term > 0.002)
    numbers = net.numbers()
    event = " and ".join(f"{x} = {value}" for x, value in state.items())
    joint = MODEL.posterior(**numbers).probability(event)
    marginal = MODEL.posterior(**numbers, **three).evidence()
    posterior = MODEL.posterior(**numbers, **two).probability(f"a = {state['a']}")
    f1, f2, f3, f4 = net.factors(state)
    names, summed, root = [f"${x}$" for x in letters], net.letters[hidden], letters[0]
    edges = [rf"${net.letters[x]} \to {net.letters[y]}$" for y in parents for x in parents[y]]
    listing, chain = net.listing(), r"\,".join(net.conditional(x, state) for x in "abcd")
    all_text, three_text, two_text = net.text(state), net.text(three), net.text(two)
    root_text, rival_text = net.text({"a": state["a"]}), net.text(flipped(three, "a"))
    product_text, other_text = net.multiplied(state), net.multiplied(flipped(state, hidden))
    rival_sum = " + ".join(net.multiplied(flipped(state, x)) for x in ("a", "a" + hidden))
    other_state, own_sum = net.text(flipped(state, hidden)), f"{product_text} + {other_text}"
    return Question(
        stem="""
            The variables << names >> represent << meanings >>, in that order. Each is 1 if its
            event occurs, and 0 if not. They form a Bayesian network whose only edges are
            << edges >>.

            << listing >>""",
        values=locals(),
        hint="A joint probability has one factor for each node, given its parents. Sum over any "
        "node whose value is not stated.",
        parts=[
            Number(
                "Find $P(<< all_text >>)$.",
                joint,
                decimals=4,
                by_hand="f1*f2*f3*f4",
                working="""
                    The parents of a node are the nodes with an edge into it. By the chain rule for
                    a Bayesian network, the joint probability is a product with one factor for each
                    node, conditional only on its parents:

                    $$<< chain >>.$$

                    The question lists the probability that each node is 1. Where a node is 0, its
                    factor is 1 minus the listed value. The product is
                    $<< product_text >> << answer >>$.""",
                slips=[
                    Slip(
                        prod(net.entry(x, state) for x in "abcd"),
                        """
                        You used the listed values for all four nodes. For a node that is 0, use 1
                        minus the listed value.""",
                    ),
                    Slip(
                        prod(net.chance({x: state[x]}) for x in state),
                        """
                        You multiplied the four marginal probabilities, as if the nodes were
                        independent. Use each node's probability given its parents.""",
                    ),
                    Slip(
                        "f2*f3*f4",
                        """
                        You left out the factor for $<< root >>$. A node with no parents also gives
                        a factor, so multiply by $P(<< root_text >>)$.""",
                    ),
                    Slip(
                        "f1*f2*f3*(1 - f4)",
                        """
                        You used the wrong value of the last node. Use the listed probability if
                        the node is 1, and 1 minus it if the node is 0.""",
                    ),
                    Slip(
                        "f1*f2*f3",
                        """
                        You left out the factor for the last node. Every node gives one factor.""",
                    ),
                    Slip(
                        "(1 - f1)*f2*f3*f4",
                        """
                        You used the wrong value of $<< root >>$. Use the listed probability if
                        the node is 1, and 1 minus it if the node is 0.""",
                    ),
                ],
            ),
            Number(
                "Find $P(<< three_text >>)$.",
                marginal,
                decimals=4,
                by_hand="joint + other_term",
                working="""
                    No value is stated for $<< summed >>$. By the law of total probability, we add
                    the joint probabilities for both of its values. Each joint probability has one
                    factor for each node, conditional on its parents:

                    $$P(<< all_text >>) = << product_text >> = << joint >>,$$

                    $$P(<< other_state >>) = << other_text >> = << other_term >>.$$

                    The sum is $<< joint >> + << other_term >> << answer >>$.""",
                slips=[
                    Slip(
                        other_term,
                        """
                        This is the term for only one value of $<< summed >>$. Add the term for its
                        other value.""",
                    ),
                    Slip(
                        "marginal/2",
                        """
                        You averaged the two terms. Each already includes the probability of its
                        value of $<< summed >>$, so add them.""",
                    ),
                    Slip(
                        prod(net.chance({x: state[x]}) for x in three),
                        """
                        You multiplied the three marginal probabilities, as if the nodes were
                        independent. Add the joint probabilities for both values of
                        $<< summed >>$.""",
                    ),
                    Slip(
                        "marginal/prior",
                        """
                        You left out the factor for $<< root >>$. Multiply by
                        $P(<< root_text >>)$.""",
                    ),
                    Slip(
                        "joint*other_term",
                        """
                        You multiplied the terms for the two values of $<< summed >>$. These
                        cases are mutually exclusive, so add them.""",
                    ),
                    Slip(
                        "marginal + rival",
                        """
                        You also summed over $<< root >>$. Its value is stated, so sum only over
                        $<< summed >>$.""",
                    ),
                ],
            ),
            Number(
                r"Find $P(<< root_text >> \mid << two_text >>)$.",
                posterior,
                by_hand="marginal/(marginal + rival)",
                working="""
                    The condition can occur with either value of $<< root >>$, so we need the
                    probability of each case. For each, we multiply the four nodes' probabilities
                    given their parents, and add over both values of $<< summed >>$.

                    - $P(<< three_text >>)$ is $<< own_sum >> = << marginal >>$.
                    - $P(<< rival_text >>)$ is $<< rival_sum >> = << rival >>$.

                    The sum of these is the probability of the condition. By Bayes' theorem, the
                    conditional probability is
                    $<< marginal >>/(<< marginal >> + << rival >>) << answer >>$.""",
                slips=[
                    Slip(
                        prior,
                        """
                        This is the prior probability. The observed nodes also give information
                        about $<< root >>$, so update it with Bayes' theorem.""",
                    ),
                    Slip(
                        "marginal/prior",
                        r"""
                        This is $P(<< two_text >> \mid << root_text >>)$. Use Bayes' theorem to
                        reverse the condition.""",
                    ),
                    Slip(
                        "(marginal/prior)/(marginal/prior + rival/(1 - prior))",
                        """
                        You treated the two values of $<< root >>$ as equally likely. Multiply each
                        likelihood by its prior probability.""",
                    ),
                    Slip(
                        "1 - posterior",
                        """
                        This is the probability of the other value of $<< root >>$. Subtract it
                        from 1.""",
                    ),
                    Slip(
                        "marginal",
                        """
                        This is the joint probability $P(<< three_text >>)$. Divide it by the
                        probability of the condition.""",
                    ),
                    Slip(
                        "marginal/rival",
                        """
                        This is the posterior odds. Divide by the sum of the probabilities for
                        both values of $<< root >>$.""",
                    ),
                    Slip(
                        net.chance(three) / (net.chance(three) + net.chance(flipped(state, "a"))),
                        """
                        For the other value of $<< root >>$, you used only one value of
                        $<< summed >>$. Add over both of its values in each case.""",
                    ),
                ],
            ),
        ],
    )
