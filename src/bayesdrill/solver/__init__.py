"""State a model, and get answers on which two independent routes agree.

>>> model = Model("theta ~ Beta(a, b); x ~ Binomial(n, theta)")
>>> model.posterior(a=1, b=1, n=10, x=7).mean().exact
2/3
"""

from bayesdrill.solver.model import Model, Summary
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.verified import DisagreementError, Verified

__all__ = ["DisagreementError", "Model", "ModelError", "Posterior", "Summary", "Verified"]
