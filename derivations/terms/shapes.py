"""Shapes of terms. A scalar is a 1×1 matrix."""

from functools import reduce

from derivations.terms.sizes import UNIT_SIZE, Size

#: The tensor factors of a row or column count. A Kronecker product has several; a count of 1, none.
type Dimension = tuple[Size, ...]
type Shape = tuple[Dimension, Dimension]

SCALAR: Shape = ((), ())


def to_dimension(size: Size) -> Dimension:
    return () if size is UNIT_SIZE else (size,)


def compute_length(dimension: Dimension) -> Size:
    """Return the product of the factors of `dimension`."""
    return reduce(Size.__mul__, dimension) if dimension else UNIT_SIZE


def is_same_dimension(a: Dimension, b: Dimension) -> bool:
    """Return whether `a` and `b` have equal lengths, whatever the order of their factors."""
    return a == b or compute_length(a) is compute_length(b)


def is_same_shape(a: Shape, b: Shape) -> bool:
    return a == b or (is_same_dimension(a[0], b[0]) and is_same_dimension(a[1], b[1]))


def is_square(shape: Shape) -> bool:
    return is_same_dimension(*shape)


def describe_shape(shape: Shape) -> str:
    """Return `shape` for a message, such as "n×m" or "a scalar"."""
    if shape == SCALAR:
        return "a scalar"
    return "×".join("·".join(map(format_factor, dimension)) or "1" for dimension in shape)


def format_factor(size: Size) -> str:
    """Return `size` as a factor of a product: a sum is parenthesised."""
    return f"({size})" if len(size.monomials) > 1 else str(size)
