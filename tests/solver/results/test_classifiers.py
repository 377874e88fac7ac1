"""Parameter counts, against known values and the dimension of the family of distributions."""

from functools import reduce

import numpy as np
import pytest

from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results.classifiers import (
    full_bayes_parameters,
    naive_bayes_formula,
    naive_bayes_parameters,
)


def naive_dimension(classes, levels):
    """The rank of the map from unnormalised tables to the joint distribution."""
    sizes = [classes, *levels * classes]

    def joint(weights):
        prior, *rows = (x / x.sum() for x in np.split(weights, np.cumsum(sizes)[:-1]))
        tables = (rows[c * len(levels) : (c + 1) * len(levels)] for c in range(classes))
        return np.concatenate([reduce(np.kron, x, p) for p, x in zip(prior, tables, strict=True)])

    point = np.random.default_rng(0).uniform(1, 2, sum(sizes))
    slopes = [joint(point + 1e-20j * step).imag / 1e-20 for step in np.eye(len(point))]
    return np.linalg.matrix_rank(np.array(slopes), tol=1e-10)


@pytest.mark.parametrize(("classes", "levels"), [(2, [2]), (3, [2, 2, 4]), (4, [3, 5, 2, 2])])
def test_the_naive_count_is_the_dimension_of_the_model(classes, levels):
    count = naive_bayes_parameters(classes, levels)
    assert count.value == naive_dimension(classes, levels)
    assert count.check.method == "enumeration"


def test_two_classes_and_binary_features():
    assert str(naive_bayes_formula(2, 2).exact) == "2*k + 1"
    assert naive_bayes_parameters(2, [2] * 30).value == 61
    assert full_bayes_parameters(2, [2] * 10).value == 2047


def test_one_feature_leaves_nothing_to_assume():
    assert full_bayes_parameters(3, [4]).value == naive_bayes_parameters(3, [4]).value == 11


@pytest.mark.parametrize("count", [naive_bayes_parameters, full_bayes_parameters])
@pytest.mark.parametrize(
    ("classes", "levels"), [(1, [2]), (2, []), (2, [2, 1]), (2, [2.5]), (2, [10**7])]
)
def test_senseless_or_huge_sizes_are_refused(count, classes, levels):
    with pytest.raises(ModelError):
        count(classes, levels)
