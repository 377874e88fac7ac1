import pytest
from numpy.polynomial import Polynomial

from bayesdrill.solver.problem import ModelError
from bayesdrill.solver.results.response_curves import ResponseCurve


def test_the_optimum_and_top_match_numpys_turning_point():
    curve, polynomial = ResponseCurve(2140, 31.7, 0.093), Polynomial([2140, 31.7, -0.093])
    (peak,) = polynomial.deriv().roots()
    assert curve.optimum().value == pytest.approx(peak)
    assert curve.top().value == pytest.approx(polynomial(peak))
    assert curve.optimum(5).value == pytest.approx((polynomial.deriv() - 5).roots()[0])
    assert curve.gain(60, 240).value == pytest.approx(polynomial(240) - polynomial(60))


def test_a_plateau_is_level_past_the_peak():
    # The parabola is 3,500 at 50, 4,000 at 100 and 2,000 at 200.
    curve = ResponseCurve(2000, 40, 0.2, plateau=True)
    assert [curve.gain(*x).value for x in [(0, 50), (50, 200), (100, 200)]] == [1500, 500, 0]
    assert ResponseCurve(2000, 40, 0.2).gain(50, 200).value == -1500


def test_an_input_that_never_pays_is_not_used():
    assert ResponseCurve(2000, 40, 0.2).optimum(price_ratio=41).value == 0


@pytest.mark.parametrize(
    "call",
    [
        lambda: ResponseCurve(1, 2, -0.1),
        lambda: ResponseCurve(1, 0, 0.1),
        lambda: ResponseCurve(1, 2, 0.1).optimum(-1),
        lambda: ResponseCurve(1, 2, 0.1).gain(-1, 3),
    ],
)
def test_nonsense_is_refused(call):
    with pytest.raises(ModelError):
        call()
