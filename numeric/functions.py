"""The elementwise functions that both arithmetics offer, under their NumPy names."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
lazy import mpmath


class Function(NamedTuple):
    #: The function of a float64 array.
    double: Callable[[Any], Any]
    #: The function of one `mpmath.mpf`. Each is a lambda, so that mpmath loads on first use.
    precise: Callable[[Any], Any]


FUNCTIONS = frozendict(
    abs=Function(np.abs, abs),
    square=Function(np.square, lambda x: x * x),
    sign=Function(np.sign, lambda x: mpmath.sign(x)),
    floor=Function(np.floor, lambda x: mpmath.floor(x)),
    ceil=Function(np.ceil, lambda x: mpmath.ceil(x)),
    sqrt=Function(np.sqrt, lambda x: mpmath.sqrt(x)),
    exp=Function(np.exp, lambda x: mpmath.exp(x)),
    expm1=Function(np.expm1, lambda x: mpmath.expm1(x)),
    log=Function(np.log, lambda x: mpmath.log(x)),
    log1p=Function(np.log1p, lambda x: mpmath.log1p(x)),
    log10=Function(np.log10, lambda x: mpmath.log10(x)),
    log2=Function(np.log2, lambda x: mpmath.log(x, 2)),
    sinc=Function(np.sinc, lambda x: mpmath.sincpi(x)),
    sin=Function(np.sin, lambda x: mpmath.sin(x)),
    cos=Function(np.cos, lambda x: mpmath.cos(x)),
    tan=Function(np.tan, lambda x: mpmath.tan(x)),
    sinh=Function(np.sinh, lambda x: mpmath.sinh(x)),
    cosh=Function(np.cosh, lambda x: mpmath.cosh(x)),
    tanh=Function(np.tanh, lambda x: mpmath.tanh(x)),
    arcsin=Function(np.arcsin, lambda x: mpmath.asin(x)),
    arccos=Function(np.arccos, lambda x: mpmath.acos(x)),
    arctan=Function(np.arctan, lambda x: mpmath.atan(x)),
    arcsinh=Function(np.arcsinh, lambda x: mpmath.asinh(x)),
    arccosh=Function(np.arccosh, lambda x: mpmath.acosh(x)),
    arctanh=Function(np.arctanh, lambda x: mpmath.atanh(x)),
)


def get_function(name: str) -> Function:
    """Return the row of `FUNCTIONS` for `name`; raise `ValueError` if there is none."""
    if name not in FUNCTIONS:
        raise ValueError(f"unknown function name={name!r}; expected one of {', '.join(FUNCTIONS)}")
    return FUNCTIONS[name]
