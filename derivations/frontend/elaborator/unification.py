"""Metavariables for unknown dimensions, and their unification, with a trail for backtracking."""

from enum import IntEnum

from derivations.terms.shape_rules import DimensionAlgebra
from derivations.terms.shapes import Dimension, Shape, is_same_dimension, to_dimension
from derivations.terms.sizes import ANONYMOUS_PREFIX, UNIT_SIZE, Size


class Evidence(IntEnum):
    """How strongly the text shows that a dimension exceeds 1."""

    NONE = 0
    LIKELY = 1  # It may still unify with 1.
    CERTAIN = 2


class SizeMetavariable:
    """A node of a union-find forest. A root is unassigned, a `size`, or a product of `factors`."""

    __slots__ = ("evidence", "factors", "parent", "size")

    def __init__(
        self,
        evidence: Evidence = Evidence.NONE,
        size: Size | None = None,
        factors: tuple[SizeMetavariable, ...] = (),
    ) -> None:
        self.evidence, self.size, self.factors = evidence, size, factors
        self.parent: SizeMetavariable | None = None

    @property
    def root(self) -> SizeMetavariable:
        node = self
        while node.parent is not None:
            node = node.parent
        return node

    @property
    def is_one(self) -> bool:
        return (self.root if self.parent else self).size is UNIT_SIZE

    @property
    def is_above_one(self) -> bool:
        """Whether there is evidence that it exceeds 1. It may be neither this nor `is_one`."""
        return (self.root if self.parent else self).evidence is not Evidence.NONE

    @property
    def is_unassigned(self) -> bool:
        return self.size is None and not self.factors


type PendingShape = tuple[SizeMetavariable, SizeMetavariable]

UNIT = SizeMetavariable(size=UNIT_SIZE)


def create_metavariable(size: Size | None = None) -> SizeMetavariable:
    """Return a dimension that is `size` or, by default, is unknown but certainly above 1."""
    return UNIT if size is UNIT_SIZE else SizeMetavariable(Evidence.CERTAIN, size)


def multiply_dimensions(*dimensions: SizeMetavariable) -> SizeMetavariable:
    factors = tuple(f for d in dimensions if not d.is_one for f in d.root.factors or (d,))
    return (
        SizeMetavariable(Evidence.CERTAIN, factors=factors)
        if factors[1:]
        else factors[0]
        if factors
        else UNIT
    )


PENDING_DIMENSIONS = DimensionAlgebra(UNIT, multiply_dimensions, lambda dimension: dimension.is_one)


class Unifier:
    """Unification counts conflicts and never raises; the caller decides whether to backtrack."""

    def __init__(self) -> None:
        self.conflict_count = 0
        self._anonymous_count = 0
        self._trail: list[tuple[object, str, object]] = []

    @property
    def checkpoint(self) -> int:
        return len(self._trail)

    def save_field(self, target: object, name: str, value: object) -> None:
        """Record the current `value` of the field `name` of `target`, which is about to change."""
        self._trail.append((target, name, value))

    def restore_checkpoint(self, checkpoint: int) -> None:
        """Undo the changes since `checkpoint`; 0 undoes all that are not committed."""
        while len(self._trail) > checkpoint:
            setattr(*self._trail.pop())

    def commit_changes(self) -> None:
        self._trail.clear()

    def record_conflict(self) -> None:
        self.save_field(self, "conflict_count", self.conflict_count)
        self.conflict_count += 1

    def add_evidence(self, evidence: Evidence, *dimensions: SizeMetavariable) -> None:
        """Record `evidence` that each of `dimensions` exceeds 1, unless its size is known."""
        for root in (dimension.root for dimension in dimensions):
            if root.size is None and root.evidence < evidence:
                self.save_field(root, "evidence", root.evidence)
                root.evidence = evidence

    def unify_dimensions(self, a: SizeMetavariable, b: SizeMetavariable) -> None:
        a, b = a.root, b.root
        if a is b:
            return
        if a.is_unassigned and (not b.is_unassigned or a.evidence <= b.evidence):
            a, b = b, a
        if b.is_unassigned:
            occurs = any(factor.root is b for factor in a.factors)
            if occurs or (a.size is UNIT_SIZE and b.evidence is Evidence.CERTAIN):
                self.record_conflict()
            else:
                self.save_field(b, "parent", b.parent)
                b.parent = a
            return
        if a.factors and len(a.factors) == len(b.factors):
            checkpoint, conflict_count = self.checkpoint, self.conflict_count
            for pair in zip(a.factors, b.factors, strict=True):
                self.unify_dimensions(*pair)
            if self.conflict_count == conflict_count:
                return
            self.restore_checkpoint(checkpoint)  # nm and mn are equal too.
        if not is_same_dimension(self.resolve_dimension(a), self.resolve_dimension(b)):
            self.record_conflict()

    def unify_shapes(self, a: PendingShape, b: PendingShape) -> None:
        self.unify_dimensions(a[0], b[0])
        self.unify_dimensions(a[1], b[1])

    def resolve_dimension(self, dimension: SizeMetavariable) -> Dimension:
        """Return the value of `dimension`. An unassigned one is 1 or, on evidence, a new size."""
        root = dimension.root
        if root.factors:
            return tuple(size for factor in root.factors for size in self.resolve_dimension(factor))
        if root.size is None:
            self.save_field(self, "_anonymous_count", self._anonymous_count)
            self.save_field(root, "size", root.size)
            self._anonymous_count += root.is_above_one
            root.size = (
                Size(f"{ANONYMOUS_PREFIX}{self._anonymous_count}")
                if root.is_above_one
                else UNIT_SIZE
            )
        return to_dimension(root.size)

    def resolve_range(self, dimension: SizeMetavariable) -> Size:
        """Return the size over which an index of `dimension` runs: its first tensor factor."""
        return (*self.resolve_dimension(dimension), UNIT_SIZE)[0]

    def resolve_shape(self, shape: PendingShape) -> Shape:
        return self.resolve_dimension(shape[0]), self.resolve_dimension(shape[1])
