"""The base class of terms, ordinary operations, and the leaves that these need.

Terms are hash-consed: equal terms are one object, so equality and hashing are by identity.
Construction normalizes only subscripts and bound indices. Operands whose shapes disagree are
recorded in `shape_error`, so that the step can still be printed and repaired.
"""

import weakref
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, ClassVar, Never, Self

from derivations.terms.operators import Operator
from derivations.terms.shape_rules import infer_shape
from derivations.terms.shapes import SCALAR, Shape
from derivations.terms.sizes import Size, format_size_name

type Operand = Term | int | Fraction
#: A class, followed by the arguments of its constructor.
type _Key = tuple[Any, ...]

#: The live terms. `WeakValueDictionary` would run Python code on every access.
_TERMS: dict[_Key, weakref.ref[Any]] = {}
_EMPTY: frozenset[Any] = frozenset()


class UnsupportedTermError(Exception):
    """An algorithm has no rule for a term. The message is a noun phrase that describes the term."""


class Term:
    """A read-only node. Each subclass adds the typed fields of its operators."""

    __slots__ = (
        "__weakref__", "_key", "args", "binder_depth", "free_symbols", "operator", "operators",
        "shape", "shape_error",
    )  # fmt: skip

    _key: _Key
    operator: Operator
    args: tuple[Term, ...]
    shape: Shape
    #: The first innermost subterm whose operand shapes disagree, or None.
    shape_error: Term | None
    #: The symbols, size variables and unbound indices on which the value depends.
    free_symbols: frozenset[Term]
    #: The operators of all its subterms.
    operators: frozenset[Operator]
    #: The largest number of bound indices on a path from this node to a leaf.
    binder_depth: int

    #: A subclass with ordinary assignment, for construction: `object.__setattr__` is slow.
    _writable_class: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        if "__setattr__" not in vars(cls):
            methods = {"__setattr__": object.__setattr__, "__delattr__": object.__delattr__}
            cls._writable_class = type(cls.__name__, (cls,), {"__slots__": (), **methods})

    @classmethod
    def _find_interned(cls, key: _Key) -> Self | None:
        reference = _TERMS.get(key)
        return None if reference is None else reference()

    @classmethod
    def _intern_new(
        cls,
        key: _Key,
        operator: Operator,
        args: tuple[Term, ...] = (),
        shape: Shape = SCALAR,
        is_well_shaped: bool = True,
        bound_count: int = 0,
        **fields: object,
    ) -> Self:
        """Create the term for `key`. `fields` are the values of the subclass's own slots."""
        term: Self = object.__new__(cls._writable_class)
        free_symbols, operators, shape_error, depth = _EMPTY, _EMPTY, None, 0
        for arg in args:  # Sets are shared with an operand where possible.
            if not (free := arg.free_symbols) <= free_symbols:
                free_symbols = free_symbols | free if free_symbols else free
            if not (used := arg.operators) <= operators:
                operators = operators | used if operators else used
            shape_error = shape_error or arg.shape_error
            if arg.binder_depth > depth:
                depth = arg.binder_depth
        term._key, term.operator, term.args, term.shape = key, operator, args, shape
        term.shape_error = shape_error or (None if is_well_shaped else term)
        term.operators = operators if operator in operators else operators | {operator}
        term.binder_depth = depth + bound_count
        for name, value in fields.items():
            setattr(term, name, value)
        term.free_symbols = term._compute_free_symbols(free_symbols)
        term.__class__ = cls  # From here on it is read-only.
        _TERMS[key] = weakref.ref(term, partial(_TERMS.pop, key))
        return term

    def _compute_free_symbols(self, operand_symbols: frozenset[Term]) -> frozenset[Term]:
        """Return the free symbols of this node, given the union `operand_symbols` of its args'."""
        return operand_symbols

    def with_args(self, args: Sequence[Term]) -> Term:
        """Return the term with the same operator and fields, and the operands `args`."""
        return self

    def __setattr__(self, name: str, value: object) -> Never:
        raise AttributeError(f"cannot assign to {name!r}: a Term is read-only")

    def __delattr__(self, name: str) -> Never:
        raise AttributeError(f"cannot delete {name!r}: a Term is read-only")

    def __reduce__(self) -> tuple[type[Term], tuple[object, ...]]:
        return self._key[0], self._key[1:]

    def __repr__(self) -> str:
        return f"{self.operator.value}({', '.join(map(repr, self.args))})"

    def __add__(self, other: Operand) -> Term:
        return Operation(Operator.ADD, self, _to_term(other))

    def __radd__(self, other: Operand) -> Term:
        return _to_term(other) + self

    def __sub__(self, other: Operand) -> Term:
        return self + -_to_term(other)

    def __rsub__(self, other: Operand) -> Term:
        return _to_term(other) - self

    def __neg__(self) -> Term:
        return Operation(Operator.NEGATE, self)

    def __mul__(self, other: Operand) -> Term:
        return Operation(Operator.MULTIPLY, self, _to_term(other))

    def __rmul__(self, other: Operand) -> Term:
        return _to_term(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return Operation(Operator.DIVIDE, self, _to_term(other))

    def __rtruediv__(self, other: Operand) -> Term:
        return _to_term(other) / self

    def __pow__(self, other: Operand) -> Term:
        return Operation(Operator.POWER, self, _to_term(other))

    @property
    def T(self) -> Term:
        return Operation(Operator.TRANSPOSE, self)

    @property
    def I(self) -> Term:  # noqa: E743
        return Operation(Operator.INVERSE, self)

    @property
    def is_scalar(self) -> bool:
        return self.shape == SCALAR

    @property
    def is_zero(self) -> bool:
        """Whether it is a literal zero, up to signs and transposes."""
        if self.operator is Operator.TRANSPOSE or self.operator is Operator.NEGATE:
            return self.args[0].is_zero
        return self.operator is Operator.ZERO or self is ZERO


class Operation(Term):
    """An operator that has operands only, and takes its shape from `SHAPE_RULES`."""

    __slots__ = ()

    def __new__(cls, operator: Operator, *args: Term) -> Self:
        key = (cls, operator, *args)
        if term := cls._find_interned(key):
            return term
        shape, is_well_shaped = infer_shape(operator, *[arg.shape for arg in args])
        return cls._intern_new(key, operator, args, shape, is_well_shaped)

    def with_args(self, args: Sequence[Term]) -> Term:
        return self.__new__(type(self), self.operator, *args)


class Number(Term):
    """A rational number."""

    __slots__ = ("value",)
    value: int | Fraction

    def __new__(cls, value: int | Fraction) -> Self:
        value = value.numerator if value.denominator == 1 else value
        key = (cls, value)
        return cls._find_interned(key) or cls._intern_new(key, Operator.NUMBER, value=value)

    def __repr__(self) -> str:
        return str(self.value)


class SizeVariable(Term):
    """A variable of the size polynomials, as a scalar."""

    __slots__ = ("name",)
    name: str

    def __new__(cls, name: str) -> Self:
        key = (cls, name)
        return cls._find_interned(key) or cls._intern_new(key, Operator.SIZE, name=name)

    def _compute_free_symbols(self, operand_symbols: frozenset[Term]) -> frozenset[Term]:
        return frozenset({self})

    def __repr__(self) -> str:
        return format_size_name(self.name)

    @property
    def size(self) -> Size:
        return Size(self.name)


@lru_cache(maxsize=1024)
def collect_size_variables(sizes: tuple[Size, ...]) -> frozenset[Term]:
    """Return the variables that occur in `sizes`, as terms."""
    return frozenset([SizeVariable(name) for size in sizes for name in size.variables])


def _to_term(value: Operand) -> Term:
    return value if isinstance(value, Term) else Number(value)


ZERO, ONE, TWO = Number(0), Number(1), Number(2)
HALF = Fraction(1, 2)
