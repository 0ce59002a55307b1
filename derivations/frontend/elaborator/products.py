"""Elaboration of juxtaposed factors, each of which may be a scalar, a vector or a matrix."""

from itertools import pairwise

from derivations.frontend.elaborator.context import ElaborationContext
from derivations.frontend.elaborator.pending_terms import (
    PendingTerm,
    build_pending,
    infer_pending_shape,
)
from derivations.frontend.elaborator.unification import PENDING_DIMENSIONS, Evidence, PendingShape
from derivations.frontend.latex.syntax_tree import SyntaxNode, evaluate_literal
from derivations.frontend.surveying.usage import SCALAR_LETTERS
from derivations.terms.operators import Operator


def elaborate_multiply(
    context: ElaborationContext, node: SyntaxNode, *parts: SyntaxNode
) -> PendingTerm:
    nodes = [part for part in parts if part.kind not in ("dot", "times")]
    factors = list(map(context.elaborate_node, nodes))
    follows_row = (
        len(nodes) > 1 and parts[-2].kind == "transpose" and factors[-2].columns.is_above_one
    )
    if follows_row and evaluate_literal(nodes[-1]) == 1:  # The 1 of x'1 is a vector.
        factors[-1], nodes[-1] = context.build_broadcast(), SyntaxNode("group", (nodes[-1],))
    _decide_scalars(context, nodes, factors)
    after_sign = {id(right) for left, right in pairwise(parts) if left.kind in ("dot", "times")}
    # In A x'y, the scalar x'y is a nested group, which is formed first.
    groups: list[list[PendingTerm]] = [[]]
    for part, factor in zip(nodes, factors, strict=True):
        rows, columns = _infer_product_shape(groups[-1])
        if factor.is_array and factor.columns.is_one and rows.is_above_one and columns.is_one:
            groups[-1] = _multiply_columns(context, groups[-1], factor, id(part) in after_sign)
            continue
        if factor.rows.is_one and factor.columns.is_above_one and columns.is_above_one:
            groups.append([])
        elif not factor.is_scalar and not (rows.is_one and columns.is_one):
            context.unifier.unify_dimensions(columns, factor.rows)
        groups[-1].append(factor)
        if len(groups) > 1 and PENDING_DIMENSIONS.is_scalar(_infer_product_shape(groups[-1])):
            inner_product = build_pending(Operator.MULTIPLY, *groups.pop())
            groups[-1].append(inner_product)
    if len(groups) > 1:
        context.unifier.record_conflict()
    return _build_product([factor for group in groups for factor in group])


def _infer_product_shape(factors: list[PendingTerm]) -> PendingShape:
    if len(factors) < 2:
        return factors[0].shape if factors else PENDING_DIMENSIONS.scalar
    return infer_pending_shape(Operator.MULTIPLY, *factors).shape


def _build_product(factors: list[PendingTerm]) -> PendingTerm:
    return build_pending(Operator.MULTIPLY, *factors) if factors[1:] else factors[0]


def _multiply_columns(
    context: ElaborationContext, factors: list[PendingTerm], right: PendingTerm, has_sign: bool
) -> list[PendingTerm]:
    """u · v is an inner or Hadamard product. Juxtaposed, `factors` and `right` are ill-shaped."""
    if not has_sign:
        context.unifier.record_conflict()
        return [*factors, right]
    is_hadamard = context.choices.choose_option(
        "dot", "", "a dot between vectors is the entrywise product"
    )
    operator = Operator.HADAMARD if is_hadamard else Operator.INNER_PRODUCT
    return [context.apply_operator(operator, _build_product(factors), right)]


def _decide_scalars(
    context: ElaborationContext, nodes: list[SyntaxNode], factors: list[PendingTerm]
) -> None:
    """Decide which `factors` of unknown shape are scalars. At most the last stays unknown."""
    for index, (node, factor) in enumerate(zip(nodes, factors, strict=True)):
        if factor.is_array or factor.is_scalar:
            continue
        base = node.name.key.base if node.kind == "name" else ""
        others = [other for other in factors if other is not factor and not other.is_scalar]
        before, after = factors[:index], factors[index + 1 :]
        follows_matrix = _infer_product_shape(before)[1].is_above_one and not (
            after and base in ("c", "t")
        )
        can_be_matrix = context.has_arrays and others and not factor.columns.is_one
        if node.kind == "number" or (base in SCALAR_LETTERS and others and base not in "ctmd"):
            context.require_scalar(factor)
        elif follows_matrix or can_be_matrix:
            context.unifier.add_evidence(Evidence.LIKELY, *factor.shape)
        elif any(other.is_array for other in others) or not all(other.is_scalar for other in after):
            context.require_scalar(factor)
