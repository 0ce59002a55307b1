"""The elaboration rule of each kind of syntax node."""

from functools import partial

from derivations.frontend.elaborator import (
    derivatives,
    expressions,
    functions,
    products,
    reductions,
)
from derivations.frontend.elaborator.context import ElaborationContext, ElaborationRule
from derivations.frontend.elaborator.pending_terms import PendingTerm
from derivations.frontend.elaborator.subscripts import build_entry
from derivations.frontend.errors import ParseError
from derivations.frontend.latex.syntax_tree import SyntaxKind, SyntaxNode
from derivations.terms.operators import Operator


def _reject_node(context: ElaborationContext, node: SyntaxNode) -> PendingTerm:
    """A product sign or unparsed words are handled by the rule of their parent."""
    raise ParseError("an argument of a function is not supported")


def _make_rule(operator: Operator) -> ElaborationRule:
    return partial(expressions.elaborate_operation, operator=operator)


#: Each rule takes the context `c`, the node and its operands.
ELABORATION_RULES: frozendict[SyntaxKind, ElaborationRule] = frozendict(
    {
        "name": functions.elaborate_name,
        "number": expressions.elaborate_number,
        "group": lambda c, node, inner: c.elaborate_node(inner),
        "neg": _make_rule(Operator.NEGATE),
        "add": expressions.elaborate_add,
        "mul": products.elaborate_multiply,
        "dot": _reject_node,
        "times": _reject_node,
        "div": expressions.elaborate_divide,
        "pow": expressions.elaborate_power,
        "entrywise_pow": _make_rule(Operator.HADAMARD_POWER),
        "transpose": expressions.elaborate_transpose,
        "inverse": _make_rule(Operator.INVERSE),
        "hadamard": expressions.elaborate_hadamard,
        "kron": _make_rule(Operator.KRONECKER),
        "inner": _make_rule(Operator.INNER_PRODUCT),
        "bars": expressions.elaborate_bars,
        "norm": expressions.elaborate_norm,
        "entry": lambda c, node, array: build_entry(
            c.elaborate_node(array), node.parts, c.resolver
        ),
        "operator": lambda c, node, argument: expressions.apply_named_operator(
            c, node.text, argument
        ),
        "sum": partial(reductions.elaborate_reduction, operator=Operator.SUM),
        "prod": partial(reductions.elaborate_reduction, operator=Operator.PRODUCT),
        "call": functions.elaborate_call,
        "opaque": _reject_node,
        "prime": derivatives.elaborate_prime,
        "derivative": derivatives.elaborate_derivative,
        "differential": derivatives.elaborate_differential,
        "at": derivatives.elaborate_at,
    }
)
