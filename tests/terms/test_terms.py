import pickle

import pytest

from derivations.terms.binders import NamedBinder
from derivations.terms.builders import build_term, build_trace
from derivations.terms.indices import AffineIndex, Index
from derivations.terms.latex_printer import format_latex
from derivations.terms.latex_style import DEFAULT_STYLE
from derivations.terms.operators import Operator
from derivations.terms.shapes import describe_shape
from derivations.terms.sizes import UNIT_SIZE, Size
from derivations.terms.substitution import (
    canonicalize_binders,
    replace_subterms,
    substitute_symbols,
)
from derivations.terms.symbols import Symbol
from derivations.terms.term import ONE, Number
from derivations.terms.traversal import list_free_indices

n, m = (Size("n"),), (Size("m"),)
A, U, x, y = Symbol("A", (n, n)), Symbol("U", (n, m)), Symbol("x", (n, ())), Symbol("y", (n, ()))
a, i, j = Symbol("a"), Index("i", Size("n")), Index("j", Size("n"))


def test_equal_terms_are_one_object():
    assert A * x + y is A * x + y
    assert pickle.loads(pickle.dumps(A * x + y)) is A * x + y
    assert x + y is not y + x


@pytest.mark.parametrize(
    ("term", "shape"),
    [
        (x.T * A * x, "a scalar"),
        ((x.T * x) * U, "n×m"),
        (U.T * x, "m×1"),
        (build_term(Operator.KRONECKER, A, U), "n·n×n·m"),
        (build_term(Operator.VEC, U), "m·n×1"),
        (build_term(Operator.GRADIENT, build_trace(U.T * U), U), "n×m"),
        (build_term(Operator.GRADIENT, U.T * x, x), "n×m"),
    ],
)
def test_shapes(term, shape):
    assert describe_shape(term.shape) == shape and term.shape_error is None


@pytest.mark.parametrize(
    "ill_shaped",
    [U * A, A + U, A + 1, U.I, build_trace(U), a / x, build_term(Operator.ENTRY, U, i, j)],
)
def test_the_innermost_shape_error_is_recorded(ill_shaped):
    assert (2 * ill_shaped.T).shape_error is ill_shaped


def test_a_sum_binds_its_index():
    assert list_free_indices(build_term(Operator.SUM, build_term(Operator.ENTRY, A, i, j), j)) == [
        i
    ]


def test_substitution_captures_no_index():
    body, bound = substitute_symbols(
        build_term(Operator.SUM, a * build_term(Operator.ENTRY, x, i), i),
        {a: build_term(Operator.ENTRY, y, i)},
    ).args
    assert bound is not i and body is build_term(Operator.ENTRY, y, i) * build_term(
        Operator.ENTRY, x, bound
    )


def test_a_derivative_is_taken_before_its_variable_gets_a_value():
    derivative = build_term(Operator.GRADIENT, a**2, a)
    assert substitute_symbols(derivative, {a: Number(3)}) is build_term(
        Operator.AT, derivative, a, Number(3)
    )


def test_replacement_takes_the_outermost_match():
    assert replace_subterms(A * x + x, {A * x: y, x: -y}) is y - y


def build_entry(base, *subscripts):
    return build_term(Operator.ENTRY, base, *subscripts)


def build_total(body, index):
    return build_term(Operator.SUM, body, index)


def test_alpha_equivalent_terms_are_one_object():
    assert build_total(build_entry(x, i), i) is build_total(build_entry(x, j), j)
    rows_first = build_total(build_total(build_entry(A, i, j), j), i)
    assert rows_first is build_total(build_total(build_entry(A, j, i), i), j)
    assert rows_first is not build_total(build_total(build_entry(A, j, i), j), i)
    assert pickle.loads(pickle.dumps(rows_first)) is rows_first


def test_the_authors_letters_are_erased_by_canonicalization():
    over_i, over_j = (NamedBinder(Operator.SUM, build_entry(x, k), k) for k in (i, j))
    assert over_i is not over_j and format_latex(over_j) == r"\sum_{j=1}^n x_j"
    assert canonicalize_binders(over_i + over_j) is canonicalize_binders(over_j + over_i)


def test_a_canonical_binder_is_printed_with_the_authors_letter_unless_that_is_free():
    named = NamedBinder(Operator.SUM, build_entry(x, j), j)
    total, style = canonicalize_binders(named), DEFAULT_STYLE.with_indices_of(named)
    assert format_latex(total, style) == r"\sum_{j=1}^n x_j"
    assert format_latex(total + build_entry(y, j), style) == r"\sum_{i=1}^n x_i + y_j"


@pytest.mark.parametrize(
    ("term", "field"), [(A * x, "args"), (A, "name"), (ONE, "value"), (i, "size")]
)
def test_a_term_is_read_only(term, field):
    with pytest.raises(AttributeError, match="read-only"):
        setattr(term, field, None)
    with pytest.raises(AttributeError, match="read-only"):
        delattr(term, field)


def test_equal_size_polynomials_are_one_object():
    (rows,), (columns,) = n, m
    assert (rows + columns) * (rows - columns) is rows * rows - columns * columns
    assert rows + 1 - rows is UNIT_SIZE
    assert str(rows * 2 + columns - 1) == "m + 2 n - 1"
    assert (rows * columns + 1).evaluate_at({"n": 3, "m": 4}) == 13


def test_shapes_are_compared_as_polynomials():
    (rows,), (columns,) = n, m
    stacked, swapped, taller = (
        Symbol("z", ((size,), ())) for size in (rows + columns, columns + rows, rows + columns + 1)
    )
    assert (stacked + swapped).shape_error is None
    assert (stacked + taller).shape_error is stacked + taller


def test_a_subscript_is_kept_in_affine_normal_form():
    assert build_entry(x, 1 + i - 2) is build_entry(x, i - 1)
    assert build_entry(x, 2 * i - i) is build_entry(x, i)
    assert substitute_symbols(build_entry(x, i - 1), {i: j + 1}) is build_entry(x, j)
    assert AffineIndex.from_term(i * j) is None
