"""Elaboration of numbers, sums, quotients, powers, bars and named operators."""

from fractions import Fraction
from functools import partial

from derivations.argument import Usual
from derivations.frontend.elaborator.context import ElaborationContext
from derivations.frontend.elaborator.pending_terms import PendingTerm, build_pending
from derivations.frontend.elaborator.unification import UNIT, Evidence, SizeMetavariable
from derivations.frontend.errors import ParseError
from derivations.frontend.latex.syntax_tree import NameKey, SyntaxNode, evaluate_literal
from derivations.frontend.limits import MAX_CONSTANT_SIZE
from derivations.frontend.surveying.survey import Survey
from derivations.terms.applications import Elementwise
from derivations.terms.builders import build_term
from derivations.terms.constants import build_ones, build_zero
from derivations.terms.operators import Operator
from derivations.terms.term import Number, SizeVariable, Term

_NORM_SUBSCRIPTS = ("", "2", "F", r"\mathrm{Fro}", r"\mathrm{fro}")
#: The functions that, of a square matrix, may be meant as matrix functions.
_MATRIX_FUNCTIONS = ("exp", "log", "sqrt", "sin", "cos")
_NAMED_OPERATORS = frozendict(
    trace=Operator.TRACE,
    det=Operator.DETERMINANT,
    vec=Operator.VEC,
    softmax=Operator.SOFTMAX,
    diag=Operator.DIAGONAL_MATRIX,
)


def elaborate_operation(
    context: ElaborationContext, node: SyntaxNode, *operands: SyntaxNode, operator: Operator
) -> PendingTerm:
    """Elaborate a `node` whose notation always means `operator`."""
    return context.apply_operator(operator, *map(context.elaborate_node, operands))


def elaborate_number(context: ElaborationContext, node: SyntaxNode) -> PendingTerm:
    value = int(node.text) if node.text.isdigit() else Fraction(node.text)
    if value == 0:
        return context.build_broadcast(lambda ones: build_zero(ones.shape), SizeMetavariable())
    is_size = value > MAX_CONSTANT_SIZE and node.text in context.facts.sizes
    return PendingTerm.from_scalar(SizeVariable(node.text) if is_size else Number(value))


def elaborate_add(
    context: ElaborationContext, node: SyntaxNode, *operands: SyntaxNode
) -> PendingTerm:
    """A number that is added to a vector is broadcast, as in 1 - σ(z)."""
    summands, values = (
        list(map(context.elaborate_node, operands)),
        list(map(evaluate_literal, operands)),
    )
    reference = next(
        (s for s, value in zip(summands, values, strict=True) if value is None), summands[0]
    )
    for index, value in enumerate(values):
        if value and not reference.is_scalar and not reference.columns.is_above_one:
            summands[index] = context.build_broadcast(partial(_scale_ones, value))
        context.unify_shapes(reference, summands[index])
    return PendingTerm(*reference.shape, partial(build_term, Operator.ADD), tuple(summands))


def _scale_ones(value: Fraction, ones: Term) -> Term:
    """Return `value` times `ones`, with the sign outside."""
    if value < 0:
        return -_scale_ones(-value, ones)
    return Number(value) if ones.is_scalar else ones if value == 1 else value * ones


def elaborate_divide(
    context: ElaborationContext, node: SyntaxNode, *operands: SyntaxNode
) -> PendingTerm:
    """A division by a column is entrywise."""
    numerator, denominator = map(context.elaborate_node, operands)
    if not denominator.is_array:
        return context.apply_operator(Operator.DIVIDE, numerator, denominator)
    if denominator.columns.is_above_one:
        raise ParseError("a division by a matrix has no certain meaning")
    reciprocal = build_pending(
        Operator.HADAMARD_POWER, denominator, PendingTerm.from_scalar(Number(-1))
    )
    if numerator.is_array:
        return context.apply_operator(Operator.HADAMARD, numerator, reciprocal)
    return build_pending(Operator.MULTIPLY, context.require_scalar(numerator), reciprocal)


def elaborate_power(
    context: ElaborationContext, node: SyntaxNode, base: SyntaxNode, exponent: SyntaxNode
) -> PendingTerm:
    if _is_euler_number(base, exponent, context.facts):
        return apply_named_operator(context, "exp", exponent)
    operand, power = context.elaborate_node(base), context.elaborate_node(exponent)
    if power.is_array:
        raise ParseError("a vector as an exponent is not supported")
    context.require_scalar(power)
    if not (operand.rows.is_above_one and operand.columns.is_one):
        return context.apply_operator(Operator.POWER, operand, power)
    if exponent.kind == "name":
        raise ParseError(f"the superscript {exponent.name.spelling} on a vector is not supported")
    options = (
        "a power of a vector is taken entry by entry",
        "the square of a vector is its squared length",
    )
    if context.choices.choose_option("square", *options):
        return build_pending(Operator.POWER, build_pending(Operator.NORM, operand), power)
    return build_pending(Operator.HADAMARD_POWER, operand, power)


def _is_euler_number(base: SyntaxNode, exponent: SyntaxNode, facts: Survey) -> bool:
    """Return whether `base` is Euler's number. With a numeric `exponent`, e may be a symbol."""
    if base.kind != "name" or base.name.key.base != "e":
        return False
    is_symbol = NameKey("e") in facts.variables or NameKey("e") in facts.large
    is_plain = not base.name.sub and base.name.key.font != "bold"
    return is_plain and not (is_symbol and exponent.kind == "number")


def elaborate_transpose(
    context: ElaborationContext, node: SyntaxNode, inner: SyntaxNode
) -> PendingTerm:
    operand = (
        context.build_broadcast() if evaluate_literal(inner) == 1 else context.elaborate_node(inner)
    )
    can_be_power = operand.is_scalar and node.text == "T" and "T" in context.facts.sizes
    if can_be_power and not context.choices.choose_option("T", "", "T is a transpose"):
        return build_pending(Operator.POWER, operand, PendingTerm.from_scalar(SizeVariable("T")))
    if (
        operand.is_scalar
        and inner.kind == "name"
        and inner.name.full_key not in context.facts.variables
    ):
        context.unifier.record_conflict()  # A scalar is never transposed, so the name is shadowed.
    elif not operand.is_array:
        context.unifier.add_evidence(Evidence.LIKELY, *operand.shape)
    return build_pending(Operator.TRANSPOSE, operand)


def elaborate_hadamard(
    context: ElaborationContext, node: SyntaxNode, *operands: SyntaxNode
) -> PendingTerm:
    factors = list(map(context.elaborate_node, operands))
    if any(n.kind == "name" and n.name.full_key in context.facts.functions for n in operands):
        raise ParseError("compositions of functions are not checked")
    return context.apply_operator(Operator.HADAMARD, *factors)


def elaborate_bars(context: ElaborationContext, node: SyntaxNode, inner: SyntaxNode) -> PendingTerm:
    """|x| is a determinant, a norm or an absolute value, by the shape of x."""
    operand = context.elaborate_node(inner)
    if context.has_arrays and not operand.columns.is_one and not operand.is_array:
        context.unifier.add_evidence(Evidence.LIKELY, *operand.shape)
    if operand.columns.is_above_one and not operand.rows.is_one:
        return context.apply_operator(Operator.DETERMINANT, operand)
    if operand.is_array:
        return build_pending(Operator.NORM, operand)
    if inner.kind == "name" and inner.name.key.is_capital and not operand.is_scalar:
        raise ParseError(
            f"the bars around {inner.name.spelling} may be a determinant or the size of a set"
        )
    return PendingTerm(UNIT, UNIT, partial(Elementwise, "abs"), (context.require_scalar(operand),))


def elaborate_norm(context: ElaborationContext, node: SyntaxNode, inner: SyntaxNode) -> PendingTerm:
    operand = context.elaborate_node(inner)
    subscript = node.text.replace(r"\mathrm{F}", "F").replace(r"\mathcal{F}", "F")
    if subscript == "1" and not operand.columns.is_above_one:
        return PendingTerm(UNIT, UNIT, _build_one_norm, (operand,))
    if subscript not in _NORM_SUBSCRIPTS:
        raise ParseError(f"the norm with subscript {subscript} is not checked")
    if subscript in ("", "2") and operand.is_matrix:
        context.choices.notes["norm"] = Usual(
            "the norm of a matrix was read as Frobenius; write _F to say so"
        )
    return build_pending(Operator.NORM, operand)


def _build_one_norm(x: Term) -> Term:
    return build_term(Operator.INNER_PRODUCT, build_ones(x.shape), Elementwise("abs", x))


def apply_named_operator(
    context: ElaborationContext, name: str, argument: SyntaxNode
) -> PendingTerm:
    """Return the operator or elementwise function `name` of `argument`."""
    operand = context.elaborate_node(argument)
    if name == "diag" and operand.is_matrix:
        diagonal = context.apply_operator(Operator.DIAGONAL, operand)
        is_matrix = context.choices.choose_option(
            "diag", "", "diag of a matrix is a diagonal matrix"
        )
        return build_pending(Operator.DIAGONAL_MATRIX, diagonal) if is_matrix else diagonal
    if name == "softmax" and not operand.is_array:
        raise ParseError("the softmax of one number has no certain meaning")
    if name in _NAMED_OPERATORS:
        return context.apply_operator(_NAMED_OPERATORS[name], operand)
    if (
        name in _MATRIX_FUNCTIONS
        and operand.rows.is_above_one
        and operand.rows.root is operand.columns.root
    ):
        raise ParseError(f"{name} of a square matrix may be a matrix function or act on each entry")
    return operand.map_term(partial(Elementwise, name))
