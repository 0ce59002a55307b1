"""The simplifier alone. Each result is also compared with its input by the evaluator."""

import pytest

from derivations.budget import Budget
from derivations.evaluator.counterexamples import find_counterexample
from derivations.evaluator.results import Agreement
from derivations.logic.constraint_table import ConstraintTable
from derivations.logic.goals import Goal
from derivations.logic.properties import Property
from derivations.logic.propositions import Equality, HasProperty
from derivations.simplifier.closed_forms import compute_closed_form
from derivations.terms.builders import build_term
from derivations.terms.latex_printer import format_latex
from derivations.terms.operators import Operator
from derivations.terms.sizes import Size
from derivations.terms.symbols import Symbol

n = (Size("n"),)
A, B, x, y = Symbol("A", (n, n)), Symbol("B", (n, n)), Symbol("x", (n, ())), Symbol("y", (n, ()))
SYMMETRIC_A = (HasProperty(A, Property.SYMMETRIC),)


@pytest.mark.parametrize(
    ("term", "constraints", "expected"),
    [
        ((A + B) * (A - B), (), "A^2 - A B + B A - B^2"),
        ((A * B).T, SYMMETRIC_A, r"B^\top A"),
        (build_term(Operator.GRADIENT, x.T * A * x, x), (), r"(A + A^\top) x"),
        (build_term(Operator.GRADIENT, x.T * A * x, x), SYMMETRIC_A, "2 A x"),
        (build_term(Operator.GRADIENT, x.T * A * y, A), (), r"x y^\top"),
    ],
)
def test_a_closed_form_has_the_value_of_its_term(term, constraints, expected):
    closed_form = compute_closed_form(term, ConstraintTable(constraints))
    assert format_latex(closed_form) == expected
    goal = Goal(constraints, Equality(term, closed_form))
    assert isinstance(find_counterexample(goal, Budget()), Agreement)


def test_an_ill_shaped_term_has_no_closed_form():
    assert compute_closed_form(x * A, ConstraintTable()) is None
