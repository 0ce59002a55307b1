"""The operators of terms. A test checks that each stage handles all of them."""

from enum import Enum


class Operator(Enum):
    """The head of a term. The value is its name in `repr` and in messages."""

    # Leaves and constants.
    SYMBOL = "symbol"
    NUMBER = "number"
    INDEX = "index"
    SIZE = "size"
    PI = "pi"
    IDENTITY = "identity"
    ZERO = "zero"
    ONES = "ones"
    UNIT_VECTOR = "unit"

    # Algebra.
    ADD = "add"
    NEGATE = "neg"
    MULTIPLY = "mul"
    DIVIDE = "div"
    POWER = "pow"
    TRANSPOSE = "transpose"
    INVERSE = "inverse"
    MATRIX_ROOT = "root"
    TRACE = "trace"
    DETERMINANT = "det"
    NORM = "norm"
    INNER_PRODUCT = "inner"
    HADAMARD = "hadamard"
    HADAMARD_POWER = "entrywise_pow"
    KRONECKER = "kron"
    VEC = "vec"
    DIAGONAL_MATRIX = "diag"  # Of a vector.
    DIAGONAL = "diagonal"  # Of a matrix, as a vector.

    # Functions.
    ELEMENTWISE = "elementwise"
    SOFTMAX = "softmax"
    GAUSSIAN = "gauss"  # The density at x, with a mean and a covariance.
    CALL = "call"  # Of a function symbol.

    # Subscripts, and indicators of indices.
    ENTRY = "entry"  # Of a vector or matrix.
    MEMBER = "member"  # Of an indexed family.
    DELTA = "delta"
    LESS_THAN = "less"

    # Binders: a body, then the bound indices.
    SUM = "sum"
    PRODUCT = "prod"
    TABLE = "table"  # The vector or matrix whose entries are the body.
    FAMILY = "family"  # The indexed family whose members are the body.

    # Calculus.
    GRADIENT = "grad"  # A body, then a symbol or a subscripted symbol. Denominator layout.
    DIFFERENTIAL = "differential"  # A body, then the symbols that vary.
    AT = "at"  # A body, a symbol and its value.

    __hash__ = object.__hash__  # Three times faster than Enum's, on every dispatch.


BINDERS = frozenset({Operator.SUM, Operator.PRODUCT, Operator.TABLE, Operator.FAMILY})
DERIVATIVES = frozenset({Operator.GRADIENT, Operator.DIFFERENTIAL})
SUBSCRIPTS = frozenset({Operator.ENTRY, Operator.MEMBER})
