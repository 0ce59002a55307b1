"""The mutations from which repairs are chosen: each undoes one common error in one subterm."""

import itertools
from collections.abc import Callable, Iterator
from enum import Enum
from functools import partial
from itertools import combinations, pairwise
from typing import NamedTuple

from derivations.terms.applications import Elementwise
from derivations.terms.builders import build_product, build_sum, build_trace
from derivations.terms.constants import build_identity
from derivations.terms.indices import Index
from derivations.terms.operators import BINDERS, DERIVATIVES, SUBSCRIPTS, Operator
from derivations.terms.products import partition_factors, transpose_factor
from derivations.terms.shapes import is_square
from derivations.terms.substitution import substitute_symbols
from derivations.terms.symbols import Symbol
from derivations.terms.term import HALF, ONE, TWO, Number, SizeVariable, Term


class Occurrence(NamedTuple):
    """A position in a term."""

    term: Term
    #: Returns the root term with its argument at this position.
    plug: Callable[[Term], Term]
    #: The operator above it; None at the root.
    parent: Operator | None


class MutationKind(Enum):
    """The value is the message for a step that the mutation repairs."""

    SIGN = "a sign is wrong"
    DISTRIBUTED_SIGN = "a minus sign is not carried through a bracket"
    FACTOR_ORDER = "the order of factors is wrong"
    TRANSPOSE = "a transpose is missing or misplaced"
    INVERSE = "an inverse is missing or misplaced"
    INVERSE_FOR_TRANSPOSE = "an inverse and a transpose are confused"
    INDEX = "an index is wrong"
    EXPONENT = "an exponent is wrong"
    SYMBOL = "a symbol is wrong"
    DELETION = "a term or factor does not belong"
    INSERTION = "a factor or a trace is missing"


#: The parents under which a subterm can take a sign or a coefficient of its own.
SCALABLE_PARENTS = (None, Operator.ADD, Operator.ELEMENTWISE)


def list_occurrences(root: Term) -> list[Occurrence]:
    """Return the mutable positions of `root` in breadth-first order."""
    occurrences = [Occurrence(root, lambda new: new, None)]
    for occurrence in occurrences:
        term = occurrence.term
        for index in _list_mutable_operands(term):
            occurrences.append(
                Occurrence(
                    term.args[index], partial(_plug_operand, occurrence, index), term.operator
                )
            )
    return occurrences


def _plug_operand(occurrence: Occurrence, index: int, operand: Term) -> Term:
    args = occurrence.term.args
    return occurrence.plug(occurrence.term.with_args([*args[:index], operand, *args[index + 1 :]]))


def _list_mutable_operands(term: Term) -> range:
    """Return the positions in `term.args` other than indices, variables and function symbols."""
    if term.operator in SUBSCRIPTS:
        return range(1 if term.args[0].args else 0)
    if term.operator in (*BINDERS, *DERIVATIVES, Operator.AT):
        return range(1)
    if term.operator in (Operator.UNIT_VECTOR, Operator.DELTA, Operator.LESS_THAN):
        return range(0)
    return range(1 if term.operator is Operator.CALL else 0, len(term.args))


def negate_term(term: Term) -> Term:
    """Return the negation of `term`, without a double sign."""
    if term.operator is Operator.MULTIPLY and term.args[0].operator is Operator.NEGATE:
        return build_product((term.args[0].args[0], *term.args[1:]))
    return term.args[0] if term.operator is Operator.NEGATE else -term


def _is_transpose(term: Term) -> bool:
    return term.operator is Operator.TRANSPOSE


def _can_wrap(term: Term) -> bool:
    """Return whether a transpose, an inverse or a power of `term` would be a new mutation."""
    return term.operator not in (Operator.IDENTITY, Operator.NEGATE)


def _can_exponentiate(term: Term) -> bool:
    return is_square(term.shape) and bool(term.free_symbols) and _can_wrap(term)


def _mutate_sign(term: Term, parent: Operator | None, pool: list[Term]) -> Iterator[Term]:
    if parent in SCALABLE_PARENTS:
        yield negate_term(term)


def _mutate_distributed_sign(
    term: Term, parent: Operator | None, pool: list[Term]
) -> Iterator[Term]:
    """-(a + b + c) written as -a + b + c, or conversely."""
    if term.operator is Operator.ADD:
        for index in range(1, len(term.args) - 1):
            yield build_sum((*term.args[:index], *map(negate_term, term.args[index:])))


def _mutate_transpose(term: Term, parent: Operator | None, pool: list[Term]) -> Iterator[Term]:
    if _is_transpose(term):
        yield term.args[0]
    elif not term.is_scalar and parent is not Operator.TRANSPOSE and _can_wrap(term):
        yield term.T
    if term.operator is not Operator.MULTIPLY:
        return
    factors = term.args
    for index, (a, b) in enumerate(pairwise(factors)):  # a b' for a' b
        if _is_transpose(a) != _is_transpose(b) and not (a.is_scalar or b.is_scalar):
            yield build_product(
                (*factors[:index], transpose_factor(a), transpose_factor(b), *factors[index + 2 :])
            )
    if len(partition_factors(factors)[1]) > 2:
        yield build_product(f if is_square(f.shape) else transpose_factor(f) for f in factors)


def _mutate_factor_order(term: Term, parent: Operator | None, pool: list[Term]) -> Iterator[Term]:
    if term.operator in (Operator.KRONECKER, Operator.DIVIDE):
        yield term.with_args(term.args[::-1])
    if term.operator is not Operator.MULTIPLY:
        return
    scalars, matrices = partition_factors(term.args)
    orders = [matrices[::-1]]
    for i, j in combinations(range(len(matrices)), 2):
        swapped = matrices.copy()
        swapped[i], swapped[j] = matrices[j], matrices[i]
        orders += [
            swapped,
            [*matrices[:i], *matrices[i + 1 : j + 1], matrices[i], *matrices[j + 1 :]],
            [*matrices[:i], matrices[j], *matrices[i:j], *matrices[j + 1 :]],
        ]
        if _is_transpose(matrices[i]) or _is_transpose(matrices[j]):  # u v' for v u'
            orders.append(
                [transpose_factor(f) if k in (i, j) else f for k, f in enumerate(swapped)]
            )
    for index, factor in enumerate(matrices):  # A^-2 B for A^-1 B A^-1
        if root := _find_square_root(factor):
            rest = matrices[:index] + matrices[index + 1 :]
            orders += [
                [*rest[:i], root, *rest[i:j], root, *rest[j:]]
                for i, j in combinations(range(len(rest) + 1), 2)
            ]
    yield from (build_product(scalars + order) for order in orders if order != matrices)


def _find_square_root(term: Term) -> Term | None:
    """Return A if `term` is A^2, and A^-1 if it is A^-2; else None."""
    if term.operator is not Operator.POWER:
        return None
    base, exponent = term.args
    return base if exponent is TWO else base.I if exponent in (-TWO, Number(-2)) else None


def _mutate_inverse(term: Term, parent: Operator | None, pool: list[Term]) -> Iterator[Term]:
    if term.operator is Operator.INVERSE:
        yield term.args[0]
    elif term.operator is Operator.DIVIDE and term.args[0] is ONE:
        yield term.args[1]
    elif _can_exponentiate(term) and parent is not Operator.INVERSE:
        yield ONE / term if term.is_scalar else term.I


def _swap_inverse_and_transpose(
    term: Term, parent: Operator | None, pool: list[Term]
) -> Iterator[Term]:
    if term.operator is Operator.INVERSE:
        yield term.args[0].T
    elif _is_transpose(term) and is_square(term.shape):
        yield term.args[0].I


def _mutate_exponent(term: Term, parent: Operator | None, pool: list[Term]) -> Iterator[Term]:
    sizes = [other for other in pool if isinstance(other, SizeVariable)]
    if term.operator is Operator.POWER:
        base, exponent = term.args
        exponents = [exponent + 1, exponent - 1, 2 * exponent, exponent / 2]
        if isinstance(exponent, Number):
            old = exponent.value
            exponents = [
                Number(new) for new in (old + 1, old - 1, 2 * old, old * HALF) if new not in (0, 1)
            ]
        yield base
        yield from (base**other for other in (*exponents, negate_term(exponent), *sizes))
    elif _can_exponentiate(term) and parent is not Operator.POWER:
        yield term**2
        if isinstance(term, Symbol) and term.is_scalar:
            yield from (term**size for size in sizes)


def _mutate_index(term: Term, parent: Operator | None, pool: list[Term]) -> Iterator[Term]:
    indices = [other for other in pool if isinstance(other, Index)]
    if term.operator in (*SUBSCRIPTS, Operator.DELTA, Operator.UNIT_VECTOR):
        for old, new in itertools.product(term.args, indices):
            if isinstance(old, Index) and new is not old:
                yield term.with_args([new if arg is old else arg for arg in term.args])
    if term.operator in (Operator.ENTRY, Operator.MULTIPLY):
        pairs = combinations([index for index in indices if index in term.free_symbols], 2)
        yield from (substitute_symbols(term, {i: j, j: i}) for i, j in pairs)


def _mutate_symbol(term: Term, parent: Operator | None, pool: list[Term]) -> Iterator[Term]:
    if term.operator is Operator.IDENTITY:
        yield from (
            build_identity((other.size,)) for other in pool if isinstance(other, SizeVariable)
        )
    leaves = (Operator.SYMBOL, Operator.SIZE)
    if term.operator in (*leaves, *SUBSCRIPTS):
        operators = leaves if term.operator in leaves else (term.operator,)
        yield from (
            o for o in pool if o.operator in operators and o is not term and o.shape == term.shape
        )


def _delete_operand(term: Term, parent: Operator | None, pool: list[Term]) -> Iterator[Term]:
    if isinstance(term, Elementwise) and isinstance(term.args[0], Elementwise):
        yield term.args[0]
    if term.operator in (Operator.ADD, Operator.MULTIPLY):
        build = build_sum if term.operator is Operator.ADD else build_product
        yield from (
            build(term.args[:index] + term.args[index + 1 :]) for index in range(len(term.args))
        )


def _insert_operand(term: Term, parent: Operator | None, pool: list[Term]) -> Iterator[Term]:
    if term.operator is Operator.MULTIPLY and partition_factors(term.args)[1]:
        operators = (Operator.SYMBOL, Operator.INVERSE, Operator.TRANSPOSE)
        matrices = [other for other in pool if other.operator in operators and all(other.shape)]
        insertions = [[m] for m in matrices] + [
            [m, m.args[0]] for m in matrices if _is_transpose(m)
        ]
        for index in range(len(term.args) + 1):
            yield from (
                build_product((*term.args[:index], *new, *term.args[index:])) for new in insertions
            )
    if parent is None and not term.is_scalar:
        yield build_trace(term)


#: Each rule yields the mutants of `term` under `parent`. `pool` holds the subterms of the step.
MUTATION_RULES: frozendict[
    MutationKind, Callable[[Term, Operator | None, list[Term]], Iterator[Term]]
] = frozendict(
    {
        MutationKind.SIGN: _mutate_sign,
        MutationKind.DISTRIBUTED_SIGN: _mutate_distributed_sign,
        MutationKind.FACTOR_ORDER: _mutate_factor_order,
        MutationKind.TRANSPOSE: _mutate_transpose,
        MutationKind.INVERSE: _mutate_inverse,
        MutationKind.INVERSE_FOR_TRANSPOSE: _swap_inverse_and_transpose,
        MutationKind.INDEX: _mutate_index,
        MutationKind.EXPONENT: _mutate_exponent,
        MutationKind.SYMBOL: _mutate_symbol,
        MutationKind.DELETION: _delete_operand,
        MutationKind.INSERTION: _insert_operand,
    }
)
