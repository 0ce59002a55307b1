"""Search for the smallest edit that makes a false step true. Each is checked before it is shown."""

from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import numpy as np

from derivations.argument import Reading
from derivations.budget import BudgetExceededError
from derivations.checker.attempts import Attempt, Bench
from derivations.checker.mutations import (
    MUTATION_RULES,
    SCALABLE_PARENTS,
    MutationKind,
    Occurrence,
    list_occurrences,
    negate_term,
)
from derivations.simplifier.products import scale_term
from derivations.terms.latex_printer import format_latex
from derivations.terms.latex_style import LatexStyle
from derivations.terms.operators import Operator
from derivations.terms.subscripts import get_family_sizes
from derivations.terms.term import ONE, Number, Term
from derivations.terms.traversal import (
    is_comparable,
    list_free_sizes,
    list_free_symbols,
    traverse_preorder,
)
from numeric.arithmetic import DOUBLE, Array, compute_max_norm

_CANDIDATES = 600
_CONFIRMATIONS = 12


#: The kinds of repair besides those of `MUTATION_RULES`.
_FACTOR, _TWO_EDITS = "a factor", "two edits"


class Edit(NamedTuple):
    kind: MutationKind | str
    message: str
    side: Term
    rescales: bool = False
    factor: Term | None = None


class Repair(NamedTuple):
    kind: MutationKind | str
    message: str
    reading: Reading
    #: Whether it only rescales a whole side.
    rescales: bool
    #: The scalar that it puts in, if any.
    factor: Term | None
    #: False if it was only shown to follow from a step that is itself in doubt.
    is_checked: bool = True

    @property
    def is_trivial(self) -> bool:
        """Whether it makes the two sides the same text."""
        lhs, rhs = (
            format_latex(side).replace("(", "").replace(")", "") for side in self.reading[:2]
        )
        return lhs == rhs

    @property
    def is_slip(self) -> bool:
        """Whether it undoes a slip of the pen. Enough deleting and inserting mends anything."""
        return self.kind not in (MutationKind.DELETION, _TWO_EDITS) and not (
            self.kind == MutationKind.INSERTION and self.is_trivial
        )


class Search:
    """Candidates are first evaluated at the point where the step failed.

    A decisive repair is one for which no unstated property could stand in. Symmetry can excuse a
    transpose, and commuting an order. Nothing short of a vanishing term excuses a sign, a number or
    an inverse, and nothing makes misfitting shapes fit.
    """

    def __init__(
        self, failed: Attempt, bench: Bench, style: LatexStyle, decisive: bool = False
    ) -> None:
        self.failed, self.bench, self.style, self.decisive = failed, bench, style, decisive
        self.kinds: Container[MutationKind] = MUTATION_RULES
        if decisive:
            self.kinds = (
                (MutationKind.TRANSPOSE,)
                if failed.decision is None
                else (MutationKind.SIGN, MutationKind.DISTRIBUTED_SIGN, MutationKind.INVERSE)
            )
        nodes, sizes = list(traverse_preorder(*failed.reading[:2])), list_free_sizes(*failed.terms)
        functions = {term.args[0] for term in nodes if term.operator is Operator.CALL}
        self.near = [t for t in nodes if t not in functions and not get_family_sizes(t)]
        self.near += [size for size in sizes if size not in nodes and not size.size.is_anonymous]
        # The free indices of a premise have no value at the point.
        self.symbols = failed.lhs.free_symbols.union(
            failed.rhs.free_symbols, list_free_symbols(*failed.terms), sizes
        )
        self.scope = None
        if (decision := failed.decision) is not None and not failed.by_substitution:
            if counterexample := decision.counterexample:
                with DOUBLE.active(), suppress(ArithmeticError):
                    self.scope = counterexample.create_interpreter(DOUBLE)

    def value(self, term: Term) -> Array | None:
        written = self.failed.expansion(term)
        if self.scope is None or written.shape_error or not written.free_symbols <= self.symbols:
            return None
        try:
            with DOUBLE.active():
                return self.scope.evaluate_term(written)
        except ArithmeticError:
            return None

    def best(self) -> Repair | None:
        with suppress(BudgetExceededError):
            for repair in islice(self._repairs(), _CONFIRMATIONS * (1 if self.scope else 4) + 1):
                if self.bench.attempt(repair.reading):
                    is_by_a_letter = repair.factor is not None and repair.factor.free_symbols
                    return None if self.decisive and is_by_a_letter else repair
        return None

    def _repairs(self) -> Iterator[Repair]:
        """Those that look right at the point: first of the right side, then of the left."""
        lhs, rhs, notes = self.failed.reading
        for kind, message, side, rescales, factor in self._promising(rhs, lhs):
            yield Repair(kind, message, Reading(lhs, side, notes), rescales, factor)
        for kind, message, side, rescales, factor in self._promising(lhs, rhs):
            yield Repair(
                kind, f"{message} on the left", Reading(side, rhs, notes), rescales, factor
            )

    def _promising(self, edited: Term, fixed: Term) -> Iterator[Edit]:
        if fixed.shape_error:
            return
        target, seen = self.value(fixed), {edited}
        tolerance = 0 if target is None else 1e-7 * max(compute_max_norm(target), 1e-6)
        for edit in islice(self._edits(edited, target), _CANDIDATES):
            if edit.side in seen or not is_comparable(edit.side, fixed):
                continue
            seen.add(edit.side)
            if self.scope is None:
                yield edit
            elif target is not None and (value := self.value(edit.side)) is not None:
                if abs(abs(value.item(0)) - abs(target.item(0))) > tolerance:
                    continue  # One entry rules out nearly all candidates.
                if compute_max_norm(value - target) <= tolerance:
                    yield edit
                elif (
                    edit.kind != MutationKind.SIGN and compute_max_norm(value + target) <= tolerance
                ):
                    message = f"the sign is wrong, and {edit.message}"
                    yield edit._replace(
                        kind=_TWO_EDITS, message=message, side=negate_term(edit.side)
                    )

    def _edits(self, term: Term, target: Array | None) -> Iterator[Edit]:
        spots = list_occurrences(term)[:200]
        for kind, variants in MUTATION_RULES.items():
            message, is_sign = kind.value, kind is MutationKind.SIGN
            for part, put, parent in spots if kind in self.kinds else ():
                is_label = (
                    self.decisive and kind == MutationKind.INVERSE and part.is_scalar
                )  # ±1 is its inverse.
                if not is_label:
                    for new in variants(part, parent, self.near):
                        side = new if new.shape_error else put(new)  # It will be rejected.
                        yield Edit(kind, message, side, is_sign and not parent)
            if kind == MutationKind.TRANSPOSE:
                yield from self._factors(spots, target)

    def _factors(self, spots: list[Occurrence], target: Array | None) -> Iterator[Edit]:
        letters = [
            t for t in self.near if t.operator in (Operator.SIZE, Operator.SYMBOL) and t.is_scalar
        ]
        units = [ONE, *letters, *(ONE / letter for letter in letters)]
        for part, put, parent in spots:
            if parent in SCALABLE_PARENTS or (
                parent in (Operator.DIVIDE, Operator.INVERSE) and part.is_scalar
            ):
                for factor in self._multiples(part, put, target, units):
                    message = f"a factor {format_latex(factor, self.style)} is missing"
                    yield Edit(_FACTOR, message, put(scale_term(part, factor)), not parent, factor)

    def _multiples(
        self, part: Term, put: Callable[[Term], Term], target: Array | None, units: list[Term]
    ) -> Iterator[Term]:
        """If the side is linear in the factor, the gap says what the factor is. Else try a few."""
        once, twice, thrice = map(self.value, (put(part), put(2 * part), put(3 * part)))
        guesses = Number(2), Number(Fraction(1, 2)), *units[1:]
        if target is None or once is None or twice is None or thrice is None:
            yield from guesses
            return
        if compute_max_norm(thrice - 2 * twice + once) > 1e-7 * compute_max_norm(twice):
            yield from guesses
            return
        step, gap = np.broadcast_arrays(twice - once, target - once)
        if not step.any():
            return
        ratio = (gap * step).sum() / (step * step).sum()
        if abs(gap - ratio * step).max() > 1e-6 * abs(gap).max():
            return
        for unit in units:
            size = self.value(unit)
            if size is not None and size.size == 1 and size.item():
                simple = Fraction((1 + ratio) / size.item()).limit_denominator(12)
                if simple and abs(simple) < 50 and abs(simple * size.item() - 1 - ratio) < 1e-6:
                    yield scale_term(unit, Number(simple))
