"""Numerical checks on plain arrays and callables; no symbols.

>>> import numpy as np
>>> point = sample((3, 3), "positive definite")
>>> bool(check_gradient(lambda S: np.linalg.slogdet(S)[1], lambda S: np.linalg.inv(S).T, point))
True
"""

from numeric.arithmetic import DOUBLE, Arithmetic, Array, Precise, Undefined
from numeric.comparison import Comparison, check_gradient, compare, compare_precisely
from numeric.differences import Estimate, gradient, slope
from numeric.sampling import PROPERTIES, Constraints, sample

__all__ = [
    "DOUBLE",
    "PROPERTIES",
    "Arithmetic",
    "Array",
    "Comparison",
    "Constraints",
    "Estimate",
    "Precise",
    "Undefined",
    "check_gradient",
    "compare",
    "compare_precisely",
    "gradient",
    "sample",
    "slope",
]
