"""Lowering of symbols, and the rewrite rules that their properties add."""

from collections.abc import Callable

from derivations.logic.properties import Property
from derivations.prover.canonical_labeling import Indices
from derivations.prover.lowering.context import LoweringContext
from derivations.prover.polynomials import (
    ONE_POLYNOMIAL,
    Atom,
    AtomKind,
    IndexRanges,
    Polynomial,
    accumulate_terms,
)
from derivations.terms.shapes import is_square
from derivations.terms.symbols import Symbol
from derivations.terms.term import Term, UnsupportedTermError
from numeric.sampling import Constraints


def lower_symbol(
    context: LoweringContext, symbol: Symbol, row: Indices, column: Indices, member: Indices = ()
) -> Polynomial:
    """Return the entry of `symbol` at `row` and `column`; `member` holds its family indices."""
    ring, constraints = context.ring, context.constraint_table.get_constraints(symbol)
    is_diagonal = Property.DIAGONAL in constraints.properties
    if is_diagonal and not is_square(symbol.shape):
        raise UnsupportedTermError("a rectangular diagonal matrix")
    indices, next_atom = row + member if is_diagonal else row + column + member, len(ring.atoms)
    atom = ring.intern_atom(
        symbol, lambda: _create_atom(symbol, constraints, next_atom, len(indices))
    )
    if atom == next_atom and constraints.properties:
        _add_property_equations(context, symbol, atom)
    if is_diagonal:
        return ring.multiply_polynomials(
            context.build_deltas(row, column), ring.build_factor(atom, indices)
        )
    poly = ring.build_factor(atom, indices)
    if Property.SKEW in constraints.properties:  # Any skew matrix is B - B'.
        return accumulate_terms(dict(poly), ring.build_factor(atom, column + row + member), -1)
    return poly


def lower_member(context: LoweringContext, term: Term, row: Indices, column: Indices) -> Polynomial:
    family, *subscripts = term.args
    if not isinstance(family, Symbol):
        raise UnsupportedTermError("a member of an expression")
    return lower_symbol(
        context, family, row, column, tuple(map(context.lower_subscript, subscripts))
    )


def _create_atom(symbol: Symbol, constraints: Constraints, atom_id: int, slot_count: int) -> Atom:
    """Return the atom for an entry of `symbol`, with the sign and symmetry of `constraints`."""
    (properties, lower, upper), atom = constraints, Atom(AtomKind.SYMBOL)
    if (lower is not None and lower >= 0) or {
        Property.DIAGONAL,
        Property.POSITIVE_DEFINITE,
    } <= properties:
        atom.sign = 1
    elif upper is not None and upper <= 0:
        atom.sign = -1
    if (
        Property.SYMMETRIC in properties
        and Property.DIAGONAL not in properties
        and len(symbol.shape[0]) == 1
    ):
        atom.symmetries = [(*swap, *range(2, slot_count)) for swap in ((0, 1), (1, 0))]
    if Property.PLUS_OR_MINUS_ONE in properties:
        atom.power_relation = (2, ONE_POLYNOMIAL)
    elif Property.ZERO_OR_ONE in properties:
        entry = (atom_id, tuple(range(slot_count)), 1)
        atom.kind, atom.power_relation = AtomKind.BINARY, (2, {(entry,): 1})
    return atom


def _add_property_equations(context: LoweringContext, symbol: Symbol, atom: int) -> None:
    """Record each property of `symbol` that says that some sum of its entries has a value."""
    ring, (rows, columns) = context.ring, symbol.shape
    if len(rows) > 1 or len(columns) > 1:
        return
    member, (i, j, k) = context.create_indices(len(symbol.family)), context.create_indices(3)
    row, column = context.create_indices(len(rows)), context.create_indices(len(columns))
    all_entries = dict(zip(row + column, rows + columns, strict=True))
    all_entries = all_entries or dict(zip(member, symbol.family, strict=True))

    def lower_at(row: Indices = row, column: Indices = column) -> Polynomial:
        return lower_symbol(context, symbol, row, column, member)

    def multiply_entries(*subscripts: Indices) -> Polynomial:
        return ring.multiply_polynomials(*(lower_at(pair[:1], pair[1:]) for pair in subscripts))

    # Each gives the summand, the summed indices and the value.
    equations: dict[Property, Callable[[], tuple[Polynomial, IndexRanges, Polynomial]]] = {
        Property.UNIT_NORM: lambda: (ring.expand_power(lower_at(), 2), all_entries, ONE_POLYNOMIAL),
        Property.SUMS_TO_ONE: lambda: (lower_at(), all_entries, ONE_POLYNOMIAL),
        Property.SUMS_TO_ZERO: lambda: (lower_at(), all_entries, {}),
    }
    if rows and columns:
        delta, by_row, by_column = context.build_deltas((i,), (j,)), {k: rows[0]}, {k: columns[0]}
        equations |= {
            Property.ORTHONORMAL_COLUMNS: lambda: (multiply_entries((k, i), (k, j)), by_row, delta),
            Property.ORTHONORMAL_ROWS: lambda: (multiply_entries((i, k), (j, k)), by_column, delta),
            Property.IDEMPOTENT: lambda: (
                multiply_entries((i, k), (k, j)),
                by_row,
                lower_at((i,), (j,)),
            ),
        }
    for property, build_equation in equations.items():
        if context.constraint_table.has_property(symbol, property):
            summand, summed, value = build_equation()
            context.add_equation(ring.sum_over(summand, summed), value, atom, {})
