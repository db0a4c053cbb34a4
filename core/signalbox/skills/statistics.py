"""95% intervals. Each is None when there are too few values to give one."""

import math
from typing import NamedTuple

_NORMAL_QUANTILE = 1.959964


class Interval(NamedTuple):
    low: float
    high: float


def mean_interval(mean: float | None, deviation: float | None, count: int) -> Interval | None:
    """Student's t interval, from the sample standard deviation."""
    if mean is None or deviation is None or count < 2:
        return None
    return _around(mean, deviation / math.sqrt(count), count - 1)


def slope_interval(slope: float, x_variance: float, y_variance: float, count: int) -> Interval:
    """The t interval of a least-squares slope, over three or more points."""
    error = math.sqrt(max(y_variance / x_variance - slope**2, 0) / (count - 2))
    return _around(slope, error, count - 2)


def correlation_interval(correlation: float | None, count: int) -> Interval | None:
    """The interval of Pearson's r by Fisher's transformation."""
    if correlation is None or count < 4:
        return None
    if abs(correlation) >= 1:
        return Interval(correlation, correlation)
    centre, reach = math.atanh(correlation), _NORMAL_QUANTILE / math.sqrt(count - 3)
    return Interval(math.tanh(centre - reach), math.tanh(centre + reach))


def is_surely_positive(estimate: float, error: float, degrees_of_freedom: int) -> bool:
    """A one-sided t test at 1%. It is strict, since it is put again after every rating."""
    from scipy.special import stdtrit

    return estimate > float(stdtrit(degrees_of_freedom, 0.99)) * error


def _around(estimate: float, error: float, degrees_of_freedom: int) -> Interval:
    from scipy.special import stdtrit

    reach = float(stdtrit(degrees_of_freedom, 0.975)) * error
    return Interval(estimate - reach, estimate + reach)


def share_interval(hits: int, count: int) -> Interval:
    """Wilson's interval of a share, which holds for few runs and for shares near 0 or 1."""
    squared = _NORMAL_QUANTILE**2
    centre = (hits + squared / 2) / (count + squared)
    spread = math.sqrt(hits * (count - hits) / count + squared / 4) / (count + squared)
    reach = _NORMAL_QUANTILE * spread
    return Interval(max(centre - reach, 0), min(centre + reach, 1))
