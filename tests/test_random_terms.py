"""Seeded properties of random well-shaped terms."""

from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from derivations.budget import STEP_LIMIT, Budget
from derivations.evaluator.counterexamples import CounterexampleSearch
from derivations.evaluator.results import Agreement, Counterexample
from derivations.logic.goals import Goal, Unknown
from derivations.logic.properties import Property
from derivations.logic.propositions import Equality, HasProperty
from derivations.prover.theorem import Theorem, prove_goal
from derivations.prover.unfolding import unfold_to_primitives
from derivations.sympy_frontend.from_terms import to_sympy
from derivations.sympy_frontend.to_terms import TermConverter
from derivations.terms.applications import Elementwise
from derivations.terms.builders import build_term
from derivations.terms.constants import build_identity
from derivations.terms.indices import Index
from derivations.terms.latex_printer import format_latex
from derivations.terms.operators import Operator
from derivations.terms.shapes import SCALAR
from derivations.terms.sizes import Size
from derivations.terms.substitution import replace_subterms, rewrite_bottom_up
from derivations.terms.symbols import Symbol
from derivations.terms.term import Number
from derivations.terms.traversal import list_free_symbols, traverse_preorder
from derivations.workspace.runner import Workspace

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=80,
    suppress_health_check=list(HealthCheck),
)
n, m = (Size("n"),), (Size("m"),)
NAMES = {SCALAR: "ab", (n, ()): "xy", (m, ()): "uv", (n, n): "AB", (m, m): "CD", (n, m): "UV"}
SYMBOLS = {name: Symbol(name, shape) for shape, names in NAMES.items() for name in names}
PROSE = r"""Let $a, b \in \mathbb{R}$, $x, y \in \mathbb{R}^n$, $u, v \in \mathbb{R}^m$,
$A, B \in \mathbb{R}^{n \times n}$, $C, D \in \mathbb{R}^{m \times m}$ and
$U, V \in \mathbb{R}^{n \times m}$. Then"""
dims, i = st.sampled_from([(), n, m]), Index("i", Size("n"))


@st.composite
def terms(draw, shape=None, depth=3):
    shape = rows, columns = shape or (draw(dims), draw(dims))
    if shape not in NAMES:
        return draw(terms((columns, rows), depth)).T

    def draw_subterm(*dimensions):
        return draw(terms(dimensions or shape, depth - 1))

    def draw_leaf():
        return SYMBOLS[draw(st.sampled_from(NAMES[shape]))]

    def draw_product():
        inner = draw(dims)
        return draw_subterm(rows, inner) * draw_subterm(inner, columns)

    builders = [
        draw_product,
        lambda: draw_subterm() + draw_subterm(),
        lambda: draw_subterm() - draw_subterm(),
        lambda: draw_subterm((), ()) * draw_subterm(),
    ]
    builders += [
        draw_leaf,
        lambda: Number(draw(st.integers(2, 5))) * draw_subterm(),
        lambda: -draw_subterm(),
    ]
    if shape == SCALAR:
        builders += [
            lambda: build_term(
                draw(st.sampled_from([Operator.TRACE, Operator.DETERMINANT])), draw_subterm(n, n)
            ),
            lambda: build_term(Operator.NORM, draw_subterm(n, ())) ** draw(st.integers(1, 2)),
            lambda: Elementwise(
                draw(st.sampled_from(["exp", "tanh", "sin", "abs"])), draw_leaf() * draw_subterm()
            ),
            lambda: Elementwise("log", 1 + draw_subterm() ** 2),
            lambda: draw_subterm() / (2 + draw_leaf() ** 2),
            lambda: build_term(
                Operator.SUM,
                build_term(Operator.ENTRY, draw_subterm(n, ()), i)
                * build_term(Operator.ENTRY, draw_subterm(n, n), i, i),
                i,
            ),
        ]
    else:
        builders += [
            lambda: build_term(Operator.HADAMARD, draw_subterm(), draw_subterm()),
            lambda: draw_subterm(columns, rows).T,
        ]
    if rows and rows == columns:
        builders += [
            lambda: draw_leaf().I,
            lambda: (build_identity(rows) + draw_subterm()).I,
            lambda: draw_subterm() ** 2,
        ]
        builders += [lambda: build_term(Operator.DIAGONAL_MATRIX, draw_subterm(rows, ()))]
    return draw(st.sampled_from(builders))() if depth else draw_leaf()


def find_result_type(lhs, rhs, constraints=()):
    """Run the quick trials, and confirm a disagreement at 50 digits."""
    search = CounterexampleSearch(Goal(constraints, Equality(lhs, rhs)), Budget())
    result = search.run_quick_trials()
    return type(
        search.confirm_counterexample(result) if isinstance(result, Counterexample) else result
    )


def is_proved(lhs, rhs, constraints=(), work=STEP_LIMIT):
    return isinstance(prove_goal(Goal(constraints, Equality(lhs, rhs)), Budget(work)), Theorem)


def assert_same_value(lhs, rhs):
    assert not (lhs - rhs).shape_error
    result_type = find_result_type(lhs, rhs)
    assume(result_type is not Unknown)
    assert result_type is Agreement


@seeded
@given(terms(), st.data())
def test_what_is_proved_agrees_numerically(term, data):
    subterm = data.draw(
        st.sampled_from([t for t in traverse_preorder(term) if t.operator != Operator.INDEX])
    )
    edits = [
        subterm.T,
        -subterm,
        subterm.with_args(subterm.args[::-1])
        if len(subterm.args) == 2
        and subterm.operator in (Operator.ADD, Operator.MULTIPLY, Operator.HADAMARD)
        else subterm.T.T,
    ]
    edited = replace_subterms(term, {subterm: data.draw(st.sampled_from(edits))})
    property = data.draw(st.sampled_from(["symmetric", "skew", "diagonal", "orthogonal"]))
    constraints = (HasProperty(SYMBOLS["A"], Property(property)),)
    assume(is_proved(term, edited, constraints, work=30_000))
    assert find_result_type(term, edited, constraints) is not Counterexample


@seeded
@given(terms(), st.data())
def test_derivatives_agree_with_finite_differences(term, data):
    variable = data.draw(st.sampled_from(list_free_symbols(term)))
    gradient = build_term(Operator.GRADIENT, term, variable)
    derivative = (
        build_term(Operator.DIFFERENTIAL, term, variable) if gradient.shape_error else gradient
    )
    assert_same_value(derivative, unfold_to_primitives(derivative))


def swap_commuting_operands(term):
    is_scaled = term.operator is Operator.MULTIPLY and term.args[0].is_scalar
    commutes = is_scaled or term.operator in (Operator.ADD, Operator.HADAMARD)
    return term.with_args(term.args[::-1]) if commutes else term


@seeded
@given(terms())
def test_commuting_operands_keeps_the_normal_form(term):
    assume(find_result_type(term, term) is Agreement)
    assert is_proved(term, rewrite_bottom_up(term, swap_commuting_operands))


@seeded
@given(terms())
def test_latex_round_trips_with_the_same_value(term):
    text = rf"{PROSE} \[ {format_latex(term)} = {format_latex(term)} \]"
    (step,) = Workspace().check_file("term.tex", text.encode()).result.steps
    assert step.equation, step.message
    parsed = step.equation.lhs
    renamed = {s: SYMBOLS[s.latex] for s in list_free_symbols(parsed)}
    assert_same_value(term, replace_subterms(parsed, renamed))


@seeded
@given(terms())
def test_sympy_round_trips_with_the_same_value(term):
    expression = to_sympy(term)
    assert_same_value(term, TermConverter([expression]).convert_expression(expression))
