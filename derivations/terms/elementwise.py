"""The elementwise functions. One row serves the frontends, both checks and the printer."""

from collections.abc import Callable
from typing import Any, NamedTuple

from derivations.terms.applications import Elementwise
from derivations.terms.term import HALF, Term


class ElementwiseFunction(NamedTuple):
    latex: str
    #: The value on an array, in an arithmetic of `numeric`. Only the evaluator uses it.
    evaluate: Callable[[Any, Any], Any]
    #: The derivative at a scalar. The evaluator uses neither this field nor the next.
    derivative: Callable[[Term], Term]
    #: The same function of a scalar, in terms of the functions that have no definition.
    definition: Callable[[Term], Term] | None = None
    #: Its other names in documents.
    aliases: tuple[str, ...] = ()
    #: Whether it has a kink, a jump or a branch cut, so that a test must sample on both sides.
    has_branches: bool = False


def _make_evaluator(name: str) -> Callable[[Any, Any], Any]:
    return lambda arithmetic, u: arithmetic.function(name, u)


def build_exp(u: Term) -> Term:
    return Elementwise("exp", u)


def build_log(u: Term) -> Term:
    return Elementwise("log", u)


ELEMENTWISE_FUNCTIONS = frozendict(
    exp=ElementwiseFunction(r"\exp", _make_evaluator("exp"), build_exp),
    log=ElementwiseFunction(
        r"\log", lambda arithmetic, u: arithmetic.log(u), lambda u: 1 / u, aliases=("ln",)
    ),
    sqrt=ElementwiseFunction(
        r"\sqrt",
        lambda arithmetic, u: arithmetic.sqrt(u),
        lambda u: 1 / (2 * Elementwise("sqrt", u)),
        lambda u: u**HALF,
        has_branches=True,
    ),
    abs=ElementwiseFunction(
        r"\operatorname{abs}",
        lambda arithmetic, u: abs(u),
        lambda u: Elementwise("sign", u),
        has_branches=True,
    ),
    sign=ElementwiseFunction(
        r"\operatorname{sign}",
        _make_evaluator("sign"),
        lambda u: 0 * u,
        lambda u: Elementwise("abs", u) / u,
        aliases=("sgn",),
        has_branches=True,
    ),
    relu=ElementwiseFunction(
        r"\operatorname{relu}",
        lambda arithmetic, u: (u + abs(u)) / 2,
        lambda u: (1 + Elementwise("sign", u)) / 2,
        lambda u: (u + Elementwise("abs", u)) / 2,
        has_branches=True,
    ),
    sigmoid=ElementwiseFunction(
        r"\operatorname{sigmoid}",
        lambda arithmetic, u: 1 / (1 + arithmetic.function("exp", -u)),
        lambda u: Elementwise("sigmoid", u) * (1 - Elementwise("sigmoid", u)),
        lambda u: 1 / (1 + build_exp(-u)),
        aliases=("expit", "sigm"),
    ),
    softplus=ElementwiseFunction(
        r"\operatorname{softplus}",
        lambda arithmetic, u: arithmetic.log(1 + arithmetic.function("exp", u)),
        lambda u: Elementwise("sigmoid", u),
        lambda u: build_log(1 + build_exp(u)),
    ),
    tanh=ElementwiseFunction(
        r"\tanh",
        _make_evaluator("tanh"),
        lambda u: 1 - Elementwise("tanh", u) ** 2,
        lambda u: 1 - 2 / (1 + build_exp(2 * u)),
    ),
    sinh=ElementwiseFunction(
        r"\sinh",
        _make_evaluator("sinh"),
        lambda u: Elementwise("cosh", u),
        lambda u: (build_exp(u) - build_exp(-u)) / 2,
    ),
    cosh=ElementwiseFunction(
        r"\cosh",
        _make_evaluator("cosh"),
        lambda u: Elementwise("sinh", u),
        lambda u: (build_exp(u) + build_exp(-u)) / 2,
    ),
    sin=ElementwiseFunction(r"\sin", _make_evaluator("sin"), lambda u: Elementwise("cos", u)),
    cos=ElementwiseFunction(r"\cos", _make_evaluator("cos"), lambda u: -Elementwise("sin", u)),
    tan=ElementwiseFunction(
        r"\tan",
        _make_evaluator("tan"),
        lambda u: 1 / Elementwise("cos", u) ** 2,
        lambda u: Elementwise("sin", u) / Elementwise("cos", u),
    ),
    arctan=ElementwiseFunction(
        r"\arctan", _make_evaluator("arctan"), lambda u: 1 / (1 + u**2), has_branches=True
    ),
)
