"""Sample sizes, against figures worked by hand."""

import pytest

from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results.planning import sample_size_for_sd


@pytest.mark.parametrize(
    ("target", "prior_sd", "sampling_sd", "size"),
    [
        (0.186, 0.5, 0.6, 9),  # Nine plots give precision 29, and so sd 0.1857.
        (0.185, 0.5, 0.6, 10),
        (0.2, 0.25, 1, 9),  # 16 + 9 is exactly 25.
        (0.49, 0.5, 0.6, 1),
        (0.5, 0.5, 0.6, 0),
        (2, 0.5, 0.6, 0),
        (0.01, 1, 2, 39996),
    ],
)
def test_the_least_size(target: float, prior_sd: float, sampling_sd: float, size: int) -> None:
    found = sample_size_for_sd(target, prior_sd=prior_sd, sampling_sd=sampling_sd)
    assert found.as_fraction() == size


def test_a_target_of_zero_is_refused() -> None:
    with pytest.raises(ModelError, match="target must be positive"):
        sample_size_for_sd(0, prior_sd=1, sampling_sd=1)
