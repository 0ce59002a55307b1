"""The properties that a symbol can be assumed to have."""

from enum import StrEnum


class Property(StrEnum):
    """Each value is the public name, which `has` and `numeric.sample` take."""

    SYMMETRIC = "symmetric"
    SKEW = "skew"
    POSITIVE_DEFINITE = "positive definite"
    POSITIVE_DETERMINANT = "positive determinant"
    ORTHOGONAL = "orthogonal"
    ORTHONORMAL_COLUMNS = "orthonormal columns"
    ORTHONORMAL_ROWS = "orthonormal rows"
    FULL_COLUMN_RANK = "full column rank"
    FULL_ROW_RANK = "full row rank"
    IDEMPOTENT = "idempotent"
    DIAGONAL = "diagonal"
    UPPER_TRIANGULAR = "upper triangular"
    LOWER_TRIANGULAR = "lower triangular"
    UNIT_NORM = "unit norm"
    SUMS_TO_ONE = "sums to one"
    SUMS_TO_ZERO = "sums to zero"
    ONE_HOT = "one-hot"
    ZERO_OR_ONE = "zero or one"
    PLUS_OR_MINUS_ONE = "plus or minus one"

    @property
    def closure(self) -> frozenset[Property]:
        """This property and those that it implies."""
        return frozenset({self, *_IMPLICATIONS.get(self, ())})


#: The implications that the prover may use. The sampler has its own table.
_IMPLICATIONS = frozendict({
    Property.POSITIVE_DEFINITE: (Property.SYMMETRIC, Property.POSITIVE_DETERMINANT),
    Property.ORTHOGONAL: (Property.ORTHONORMAL_COLUMNS, Property.ORTHONORMAL_ROWS),
    Property.ONE_HOT: (Property.SUMS_TO_ONE, Property.ZERO_OR_ONE),
})  # fmt: skip

#: The properties that say of a scalar that it is positive.
POSITIVE_PROPERTIES = frozenset({Property.POSITIVE_DEFINITE, Property.POSITIVE_DETERMINANT})
#: The properties that constrain only square matrices.
SQUARE_PROPERTIES = POSITIVE_PROPERTIES | {Property.SYMMETRIC, Property.SKEW, Property.IDEMPOTENT}
#: The properties that define a linear subspace, so that dX has them if X does.
LINEAR_PROPERTIES = frozenset({Property.SYMMETRIC, Property.SKEW, Property.DIAGONAL})
