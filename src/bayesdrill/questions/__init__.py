"""Everything that a question file imports. `docs/writing-questions.md` is the guide."""

from bayesdrill.questions.authoring import (
    Choice,
    Count,
    Multi,
    Number,
    Question,
    Slip,
    Statement,
    question,
    stated,
)
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.figures import prior_and_posterior
from bayesdrill.questions.tables import (
    chi_square_point,
    chi_square_table,
    normal_point,
    normal_points_table,
    phi,
    phi_table,
    table,
)
from bayesdrill.solver import Model, Summary

__all__ = [
    "Choice",
    "Count",
    "Draw",
    "Model",
    "Multi",
    "Number",
    "Question",
    "Slip",
    "Statement",
    "Summary",
    "chi_square_point",
    "chi_square_table",
    "normal_point",
    "normal_points_table",
    "phi",
    "phi_table",
    "prior_and_posterior",
    "question",
    "stated",
    "table",
]
