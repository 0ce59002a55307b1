"""An index of the constraints on each symbol, closed under implication."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from derivations.errors import InternalError
from derivations.logic.properties import (
    LINEAR_PROPERTIES,
    POSITIVE_PROPERTIES,
    SQUARE_PROPERTIES,
    Property,
)
from derivations.logic.propositions import Constraint, Inequality
from derivations.terms.shapes import is_square
from derivations.terms.sizes import Size
from derivations.terms.symbols import Symbol
from derivations.terms.term import ZERO, Number, SizeVariable, Term
from numeric.sampling import Constraints, can_satisfy

_UNCONSTRAINED = Constraints()


class ConstraintTable:
    """The properties and bounds of symbols, and the order of sizes, that `constraints` imply."""

    def __init__(self, constraints: Iterable[Constraint] = ()) -> None:
        self.constraints = tuple(constraints)
        #: Pairs (greater, lesser).
        self.size_order: list[tuple[Size, Size]] = []
        self._by_symbol: dict[Term, Constraints] = {}
        for constraint in self.constraints:
            if isinstance(constraint, Inequality):
                self._add_inequality(constraint)
            else:
                self._add_property(constraint.subject, constraint.property)

    def get_constraints(self, term: Term) -> Constraints:
        """Return the properties and bounds of `term`. Only a symbol has any."""
        return self._by_symbol.get(term, _UNCONSTRAINED)

    def is_constrained(self, term: Term) -> bool:
        return term in self._by_symbol

    def has_property(self, term: Term, property: Property) -> bool:
        return property in self.get_constraints(term).properties

    def find_conflict(self) -> Term | None:
        """Return a symbol whose constraints the sampler cannot meet together, or None."""
        for symbol, (properties, lower, upper) in self._by_symbol.items():
            is_empty = lower is not None and upper is not None and lower >= upper
            if is_empty or not can_satisfy(properties):
                return symbol
        return None

    def _add_inequality(self, inequality: Inequality) -> None:
        greater, lesser = inequality.greater, inequality.lesser
        if isinstance(greater, SizeVariable) and isinstance(lesser, SizeVariable):
            self.size_order.append((greater.size, lesser.size))
        elif isinstance(greater, SizeVariable) and isinstance(lesser, Number):
            self.size_order.append((greater.size, Size(int(lesser.value))))
        elif isinstance(greater, Symbol) and isinstance(lesser, Number):
            old, bound = self.get_constraints(greater), Fraction(lesser.value)
            if old.lower_bound is None or bound > old.lower_bound:
                self._by_symbol[greater] = old._replace(lower_bound=bound)
        elif isinstance(greater, Number) and isinstance(lesser, Symbol):
            old, bound = self.get_constraints(lesser), Fraction(greater.value)
            if old.upper_bound is None or bound < old.upper_bound:
                self._by_symbol[lesser] = old._replace(upper_bound=bound)
        else:
            raise InternalError(f"inequality={inequality} bounds neither a symbol nor a size")

    def _add_property(self, symbol: Symbol, property: Property) -> None:
        (rows, columns), has_square_shape = symbol.shape, is_square(symbol.shape)
        if symbol.is_scalar and property in POSITIVE_PROPERTIES:
            self._add_inequality(Inequality(symbol, ZERO))
        if property in SQUARE_PROPERTIES and (symbol.is_scalar or not has_square_shape):
            return
        if property in (Property.ORTHOGONAL, Property.ORTHONORMAL_COLUMNS):
            property = Property.ORTHOGONAL if has_square_shape else Property.ORTHONORMAL_COLUMNS
        old = self.get_constraints(symbol)
        properties = old.properties | property.closure
        self._by_symbol[symbol] = old._replace(properties=properties)
        if property.closure & LINEAR_PROPERTIES:
            self._by_symbol[symbol.differential] = Constraints(properties & LINEAR_PROPERTIES)
        if len(rows) == len(columns) == 1 and rows != columns:
            if property in (Property.FULL_COLUMN_RANK, Property.ORTHONORMAL_COLUMNS):
                self.size_order.append((rows[0], columns[0]))
            elif property in (Property.FULL_ROW_RANK, Property.ORTHONORMAL_ROWS):
                self.size_order.append((columns[0], rows[0]))


@lru_cache(maxsize=256)
def build_constraint_table(constraints: tuple[Constraint, ...]) -> ConstraintTable:
    """Return the table of `constraints`. Consecutive goals mostly share theirs, so it is cached."""
    return ConstraintTable(constraints)
