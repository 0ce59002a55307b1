"""Sizes: polynomials with integer coefficients in named variables, such as 3, n, n + m or np."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import prod
from weakref import WeakValueDictionary

#: A product of variables, sorted, with its coefficient.
type _Monomial = tuple[tuple[str, ...], int]

#: Starts the name of a size variable that was inferred from use and has no letter in the source.
ANONYMOUS_PREFIX = "?"

_SIZES: WeakValueDictionary[tuple[_Monomial, ...], Size] = WeakValueDictionary()


@dataclass(frozen=True, eq=False, init=False, repr=False, slots=True, weakref_slot=True)
class Size:
    """A polynomial in normal form. Equal sizes are one object."""

    monomials: tuple[_Monomial, ...]
    #: The names of its variables, sorted.
    variables: tuple[str, ...]
    #: The value if it is a constant, else None.
    constant: int | None
    #: The name if it is a single variable, else "".
    name: str

    def __new__(cls, value: int | str | tuple[_Monomial, ...]) -> Size:
        """Intern the constant, the variable or the sum of monomials `value`."""
        if isinstance(value, str):
            monomials: tuple[_Monomial, ...] = (((value,), 1),)
        else:
            monomials = _collect_monomials([((), value)] if isinstance(value, int) else value)
        if (size := _SIZES.get(monomials)) is None:
            size = _SIZES[monomials] = object.__new__(cls)
            variables = tuple(sorted({name for names, _ in monomials for name in names}))
            is_variable = len(variables) == 1 and monomials == ((variables, 1),)
            object.__setattr__(size, "monomials", monomials)
            object.__setattr__(size, "variables", variables)
            object.__setattr__(size, "constant", None if variables else size.evaluate_at({}))
            object.__setattr__(size, "name", variables[0] if is_variable else "")
        return size

    def __reduce__(self) -> tuple[type[Size], tuple[object]]:
        return Size, (self.monomials,)

    def __add__(self, other: Size | int) -> Size:
        return Size(self.monomials + _to_size(other).monomials)

    def __sub__(self, other: Size | int) -> Size:
        return self + _to_size(other) * -1

    def __mul__(self, other: Size | int) -> Size:
        others = _to_size(other).monomials
        return Size(tuple((a + b, x * y) for a, x in self.monomials for b, y in others))

    def __repr__(self) -> str:
        return repr(self.name or self.constant or self.monomials)

    def __str__(self) -> str:
        """The polynomial in LaTeX."""
        text = ""
        for names, coefficient in self.monomials:
            factors = [format_size_name(name) for name in names]
            digits = [str(abs(coefficient))] if abs(coefficient) != 1 or not names else []
            text += (" - " if coefficient < 0 else " + ") + " ".join(digits + factors)
        return text.removeprefix(" + ").strip() or "0"

    @property
    def is_anonymous(self) -> bool:
        return self.name.startswith(ANONYMOUS_PREFIX)

    def evaluate_at(self, values: Mapping[str, int]) -> int:
        """Return the value of the polynomial when each variable has its entry of `values`."""
        return sum(c * prod(map(values.__getitem__, names)) for names, c in self.monomials)


def format_size_name(name: str) -> str:
    """Return the LaTeX of the size variable `name`; an anonymous one is a subscripted n."""
    return name.replace(ANONYMOUS_PREFIX, "n_")


def _to_size(value: Size | int) -> Size:
    return value if isinstance(value, Size) else Size(value)


def _collect_monomials(monomials: Iterable[_Monomial]) -> tuple[_Monomial, ...]:
    """Add like `monomials`, drop zeros, and sort by descending degree, then by name."""
    totals: Counter[tuple[str, ...]] = Counter()
    for names, coefficient in monomials:
        totals[tuple(sorted(names))] += coefficient
    order = sorted(totals, key=lambda names: (-len(names), names))
    return tuple((names, totals[names]) for names in order if totals[names])


UNIT_SIZE = Size(1)
