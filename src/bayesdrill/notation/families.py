"""The one table of distribution families, which models, typed answers and the help all read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property


@dataclass(frozen=True)
class Domain:
    description: str
    holds: Callable[[Fraction], bool]


REAL = Domain("a number", lambda _: True)
POSITIVE = Domain("positive", lambda x: x.numerator > 0)
NON_NEGATIVE = Domain("zero or more", lambda x: x.numerator >= 0)
PROBABILITY = Domain("between 0 and 1", lambda x: 0 <= x.numerator <= x.denominator)
CHANCE = Domain("above 0 and at most 1", lambda x: 0 < x.numerator <= x.denominator)
INTEGER = Domain("a whole number", lambda x: x.denominator == 1)
COUNT = Domain("a whole number, zero or more", lambda x: x.numerator >= 0 and x.denominator == 1)
SIZE = Domain("the size of a sample", lambda x: x.numerator > 0 and x.denominator == 1)


@dataclass(frozen=True)
class Family:
    synonyms: str
    parameters: tuple[Mapping[str, Domain], ...] = ()
    """Each lists its conventions. One with several must be named in a model, since books differ."""
    density: str = ""
    """The density or mass function of x, for printing. Neither route of the solver reads it."""
    support: tuple[str, str] = ("", "")
    """The derivation does not read this, so a slip here cannot reach both routes."""
    counts: bool = False
    conversions: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """From each other convention of the last parameter to the one in `density`, and back."""
    case_of: tuple[str, ...] = ()
    """A more general family, and its parameters in terms of this one's, which are x and y."""
    either_order: bool = False
    """Whether books put its two parameters in either order."""
    renames: Mapping[str, str] = field(default_factory=dict)
    """Parameter synonyms that only this family has."""
    from_moments: tuple[str, ...] = ()
    """Its parameters in terms of the mean x and the variance y, if a model may give those."""
    is_compared: bool = True
    """Whether the marker compares it by its parameters. Keys may hold any other only as text."""
    listing: str = ""
    """How it is written, if it holds a list or pairs."""

    @cached_property
    def domains(self) -> dict[str, Domain]:
        return {name: x for conventions in self.parameters for name, x in conventions.items()}

    @cached_property
    def conventions(self) -> list[list[str]]:
        """Each parameter's conventions, with the rare ones that only `conversions` lists."""
        *earlier, last = self.parameters
        return [*map(list, earlier), list({**last, **self.conversions})]


_P, _N, _DF = {"p": PROBABILITY}, {"n": COUNT}, {"df": POSITIVE}
_A, _B, _SHAPE = {"a": POSITIVE}, {"b": POSITIVE}, {"shape": POSITIVE}
_LOCATION, _SCALE, _LO, _HI = {"location": REAL}, {"scale": POSITIVE}, {"lo": REAL}, {"hi": REAL}
_WHOLE_ENDS = {"lo": INTEGER}, {"hi": INTEGER}
_SPREADS = {"sd": POSITIVE, "var": POSITIVE, "precision": POSITIVE}
_FROM_ZERO, _RECIPROCAL, _FAILURE = ("0", ""), ("1/x", "1/x"), {"q": ("1 - x", "1 - x")}
# A negative sd stays negative.
_TO_VARIANCE = {"sd": ("x*abs(x)", "sqrt(x)"), "precision": _RECIPROCAL}
_T = "gamma((df + 1)/2)/(gamma(df/2)*sqrt(df*pi)*scale)*(1 + ({}/scale)^2/df)^(-(df + 1)/2)"

FAMILIES: Mapping[str, Family] = {
    "Bernoulli": Family("Bern Ber", (_P,), "p^x*(1 - p)^(1 - x)", ("0", "1"), counts=True,
        case_of=("Binomial", "1", "x")),
    "Binomial": Family("Bin Binom Bi", (_N, _P), "binomial(n, x)*p^x*(1 - p)^(n - x)", ("0", "n"),
        counts=True, either_order=True),
    "Poisson": Family("Po Poi Pois", ({"mean": NON_NEGATIVE},), "exp(-mean)*mean^x/x!", _FROM_ZERO,
        counts=True),
    "Geometric": Family("Geo Geom", ({"p": CHANCE},), "p*(1 - p)^x", _FROM_ZERO, counts=True,
        conversions=_FAILURE, case_of=("NegativeBinomial", "1", "x")),
    "NegativeBinomial": Family("NB NegBin NegBinom NBinom NegBinomial",
        ({"r": POSITIVE}, {"p": CHANCE}), "gamma(x + r)/(gamma(r)*x!)*p^r*(1 - p)^x", _FROM_ZERO,
        counts=True, conversions=_FAILURE, either_order=True),
    "BetaBinomial": Family("BB BetaBin BetaBinom", (_N, _A, _B),
        "binomial(n, x)*gamma(a + b)*gamma(x + a)*gamma(n - x + b)"
        "/(gamma(a)*gamma(b)*gamma(n + a + b))", ("0", "n"), counts=True),
    "DiscreteUniform": Family("DU DUnif", _WHOLE_ENDS, "1/(hi - lo + 1)", ("lo", "hi"),
        counts=True, is_compared=False),
    "Hypergeometric": Family("HG Hyper HyperGeom",
        ({"population": COUNT}, {"successes": COUNT}, {"draws": COUNT}),
        "binomial(successes, x)*binomial(population - successes, draws - x)"
        "/binomial(population, draws)",
        ("max(0, draws + successes - population)", "min(successes, draws)"),
        counts=True, is_compared=False),
    "Beta": Family("Be Beta1 BetaI BetaType1 BetaTypeI BetaOfFirstKind BetaOfTheFirstKind",
        (_A, _B), "gamma(a + b)/(gamma(a)*gamma(b))*x^(a - 1)*(1 - x)^(b - 1)", ("0", "1"),
        from_moments=("x*(x*(1 - x)/y - 1)", "(1 - x)*(x*(1 - x)/y - 1)")),
    "Uniform": Family("U Unif", (_LO, _HI), "1/(hi - lo)", ("lo", "hi")),
    "Pareto": Family("Pa Par", (_SHAPE, {"min": POSITIVE}), "shape*min^shape/x^(shape + 1)",
        ("min", ""), either_order=True),
    "Normal": Family("N Norm Gaussian Gauss", ({"mean": REAL}, _SPREADS),
        "1/sqrt(2*pi*var)*exp(-(x - mean)^2/(2*var))", conversions=_TO_VARIANCE),
    "Gamma": Family("Ga Gam G", (_SHAPE, {"rate": POSITIVE, **_SCALE}),
        "rate^shape/gamma(shape)*x^(shape - 1)*exp(-rate*x)", _FROM_ZERO,
        conversions={"scale": _RECIPROCAL}, either_order=True, from_moments=("x^2/y", "x/y")),
    "InverseGamma": Family("IG InvGamma IGamma IGa InvGa InvertedGamma", (_SHAPE, _SCALE),
        "scale^shape/gamma(shape)*x^(-shape - 1)*exp(-scale/x)", _FROM_ZERO,
        conversions={"reciprocal": _RECIPROCAL}, either_order=True,
        renames={"rate": "scale", "beta": "scale?", "b": "scale?"}),
    "Exponential": Family("Exp Expo Expon", ({"rate": POSITIVE, "mean": POSITIVE},),
        "rate*exp(-rate*x)", _FROM_ZERO, conversions={"mean": _RECIPROCAL},
        case_of=("Gamma", "1", "x")),
    "ChiSquare": Family("Chi2 ChiSq ChiSquared", (_DF,),
        "x^(df/2 - 1)*exp(-x/2)/(2^(df/2)*gamma(df/2))", _FROM_ZERO,
        case_of=("Gamma", "x/2", "1/2")),
    "InverseChiSquare": Family("InvChi2 InvChiSq ScaledInvChi2 ScaledInverseChiSquare",
        (_DF, {"square": POSITIVE}),
        "(df*square/2)^(df/2)/gamma(df/2)*x^(-df/2 - 1)*exp(-df*square/(2*x))", _FROM_ZERO,
        case_of=("InverseGamma", "x/2", "x*y/2")),
    "StudentT": Family("t Student StudentsT", (_DF, _LOCATION, _SCALE), _T.format("(x - location)"),
        conversions={"square": ("sqrt(x)", "x^2")}),
    "Cauchy": Family("", (_LOCATION, _SCALE), "1/(pi*scale*(1 + ((x - location)/scale)^2))",
        case_of=("StudentT", "1", "x", "y"), renames={"beta": "scale", "b": "scale"}),
    "HalfNormal": Family("", ({"sd": POSITIVE},), "sqrt(2/pi)/sd*exp(-x^2/(2*sd^2))", _FROM_ZERO),
    "HalfCauchy": Family("", (_SCALE,), "2/(pi*scale*(1 + (x/scale)^2))", _FROM_ZERO,
        case_of=("HalfStudentT", "1", "x")),
    "HalfStudentT": Family("HalfT", (_DF, _SCALE), "2*" + _T.format("x"), _FROM_ZERO),
    "F": Family("", ({"df1": POSITIVE}, {"df2": POSITIVE}),
        "gamma((df1 + df2)/2)/(gamma(df1/2)*gamma(df2/2))*(df1/df2)^(df1/2)*x^(df1/2 - 1)"
        "*(1 + df1*x/df2)^(-(df1 + df2)/2)", _FROM_ZERO, is_compared=False),
    "Laplace": Family("DoubleExponential", (_LOCATION, _SCALE),
        "1/(2*scale)*exp(-abs(x - location)/scale)", renames={"b": "scale"}, is_compared=False),
    "Logistic": Family("", (_LOCATION, _SCALE),
        "exp(-(x - location)/scale)/(scale*(1 + exp(-(x - location)/scale))^2)",
        renames={"s": "scale"}, is_compared=False),
    "LogNormal": Family("LN LogN LNorm", ({"mu": REAL}, _SPREADS),
        "1/(x*sqrt(2*pi*var))*exp(-(log(x) - mu)^2/(2*var))", _FROM_ZERO, conversions=_TO_VARIANCE,
        renames={"meanlog": "mu", "sdlog": "sd", "scale": ""}, is_compared=False),
    "Weibull": Family("Weib", (_SHAPE, _SCALE),
        "shape/scale*(x/scale)^(shape - 1)*exp(-(x/scale)^shape)", _FROM_ZERO, is_compared=False),
    "Mass": Family("", ({"f": REAL}, *_WHOLE_ENDS), support=("lo", "hi"), counts=True),
    "Density": Family("", ({"f": REAL}, _LO, _HI), support=("lo", "hi")),
    "Dirichlet": Family("Dir", listing="[a, b, ...]"),
    "Multinomial": Family("", (_N,), listing="n, p"),
    "Discrete": Family("", listing="value: weight, ..."),
    "Mixture": Family("", listing="weight: law, ..."),
    "Flat": Family(""),
    "Jeffreys": Family(""),
}  # fmt: skip

# What else a parameter may be called: the first of these that the family has. A name that books
# use in more than one sense gives the place and no convention, and has a question mark.
PARAMETER_SYNONYMS = {
    "alpha": "a shape", "a": "shape lo", "k": "shape df", "shape1": "a", "shape2": "b",
    "beta": "b rate?", "b": "hi rate?", "theta": "p rate?", "tau": "sd?",
    "mu": "mean location", "m": "mean min", "loc": "mean location", "mean": "location",
    "lambda": "rate mean", "rate": "mean", "scale": "mean min sd", "xm": "min",
    "sigma": "sd scale", "std": "sd", "stdev": "sd", "standarddeviation": "sd", "prec": "precision",
    "variance": "var", "sigma2": "var square", "s2": "var square", "nu": "df", "size": "n r",
    "prob": "p", "min": "lo", "max": "hi", "minimum": "min lo", "lower": "lo", "upper": "hi",
}  # fmt: skip
SPELLINGS = {
    spelling.lower(): name
    for name, family in FAMILIES.items()
    for spelling in (name, *family.synonyms.split())
} | {"b": "B"}
"""The family of each name in lower case. B is a beta or a binomial, which the reader settles."""


def usage(name: str) -> str:
    """How a family is written, as `Gamma(shape, rate=|scale=)`."""
    shown = ("=|".join(x) + "=" if len(x) > 1 else "".join(x) for x in FAMILIES[name].parameters)
    listed = FAMILIES[name].listing or ", ".join(shown)
    return f"{name}({listed})" if listed else name
