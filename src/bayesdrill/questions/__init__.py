"""Everything that a question file imports. `docs/authors.md` is the guide."""

from bayesdrill.notation.decimals import as_fraction, exact_text, fixed, rounded
from bayesdrill.questions.authoring import (
    Choice,
    Count,
    Distribution,
    Formula,
    Kernel,
    Multi,
    Number,
    Question,
    Slip,
    Statement,
    Written,
    question,
    stated,
)
from bayesdrill.questions.charts import bar_chart, line_chart
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.figures import prior_and_posterior
from bayesdrill.questions.tables import (
    cells,
    chi_square_point,
    chi_square_table,
    normal_point,
    normal_points_table,
    phi,
    phi_table,
    t_point,
    t_table,
    table,
    tabled,
)
from bayesdrill.solver import Model, Posterior, Summary, Verified

__all__ = [
    "Choice",
    "Count",
    "Distribution",
    "Draw",
    "Formula",
    "Kernel",
    "Model",
    "Multi",
    "Number",
    "Posterior",
    "Question",
    "Slip",
    "Statement",
    "Summary",
    "Verified",
    "Written",
    "as_fraction",
    "bar_chart",
    "cells",
    "chi_square_point",
    "chi_square_table",
    "exact_text",
    "fixed",
    "line_chart",
    "normal_point",
    "normal_points_table",
    "phi",
    "phi_table",
    "prior_and_posterior",
    "question",
    "rounded",
    "stated",
    "t_point",
    "t_table",
    "table",
    "tabled",
]
