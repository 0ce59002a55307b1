"""The state that the elaboration rules share for one interpretation of one step."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from derivations.frontend.elaborator.name_resolution import NameResolver
from derivations.frontend.elaborator.pending_terms import PendingTerm, build_pending
from derivations.frontend.elaborator.symbol_table import Binding
from derivations.frontend.elaborator.unification import PENDING_DIMENSIONS, UNIT, SizeMetavariable
from derivations.frontend.latex.choices import Choices
from derivations.frontend.latex.syntax_tree import SyntaxKind, SyntaxNode
from derivations.terms.constants import build_ones
from derivations.terms.operators import Operator
from derivations.terms.term import Term

#: Takes the context, a syntax node and its operands.
type ElaborationRule = Callable[..., PendingTerm]


@dataclass
class ElaborationContext:
    rules: Mapping[SyntaxKind, ElaborationRule]
    resolver: NameResolver
    choices: Choices
    #: "numerator", "denominator", "gradient shape", or "" if the text states no convention.
    layout: str
    symmetric_bindings: set[Binding]
    #: Whether the step has vectors or matrices, so that capitals are likely to be matrices.
    has_arrays: bool = False
    #: The symbols that a differential varies.
    varying: Sequence[PendingTerm] = ()

    def __post_init__(self) -> None:
        self.unifier, self.facts = self.resolver.unifier, self.resolver.facts

    def elaborate_node(self, node: SyntaxNode) -> PendingTerm:
        return self.rules[node.kind](self, node, *node.args)

    def apply_operator(self, operator: Operator, *args: PendingTerm) -> PendingTerm:
        """Return `operator` applied to `args`, whose shapes are unified as its rule requires."""
        return build_pending(operator, *args, unifier=self.unifier)

    def unify_shapes(self, a: PendingTerm, b: PendingTerm) -> None:
        self.unifier.unify_shapes(a.shape, b.shape)

    def require_scalar(self, term: PendingTerm) -> PendingTerm:
        self.unifier.unify_shapes(term.shape, PENDING_DIMENSIONS.scalar)
        return term

    def build_broadcast(
        self,
        from_ones: Callable[[Term], Term] = lambda ones: ones,
        columns: SizeMetavariable = UNIT,
    ) -> PendingTerm:
        """Return a number as an array of unknown length: `from_ones` of the all-ones array."""
        shape = SizeMetavariable(), columns
        return PendingTerm(*shape, lambda: from_ones(build_ones(self.unifier.resolve_shape(shape))))
