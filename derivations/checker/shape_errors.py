"""The message for a step whose shapes disagree."""

from derivations.terms.builders import build_product
from derivations.terms.indices import Index
from derivations.terms.latex_printer import format_latex
from derivations.terms.latex_style import LatexStyle
from derivations.terms.operators import SUBSCRIPTS, Operator
from derivations.terms.shapes import describe_shape
from derivations.terms.term import Term

_BINARY_PHRASES = frozendict(
    {
        Operator.ADD: "added to",
        Operator.MULTIPLY: "multiplied by",
        Operator.HADAMARD: "multiplied entry by entry with",
        Operator.INNER_PRODUCT: "paired with",
        Operator.DIVIDE: "divided by",
    }
)
#: The operators that need a square operand.
_SQUARE_PHRASES = frozendict(
    {
        Operator.INVERSE: "an inverse",
        Operator.TRACE: "a trace",
        Operator.DETERMINANT: "a determinant",
        Operator.POWER: "a power",
        Operator.DIAGONAL: "a diagonal",
    }
)


def describe_shape_error(lhs: Term, rhs: Term, style: LatexStyle) -> str:
    """Name the ill-shaped operands in `lhs` or `rhs`, or else the shapes of both sides."""
    term = lhs.shape_error or rhs.shape_error
    if term is None:
        left, right = describe_shape(lhs.shape), describe_shape(rhs.shape)
        return f"the left side is {left}, the right side is {right}"

    def describe_operand(operand: Term) -> str:
        return f"{format_latex(operand, style)} ({describe_shape(operand.shape)})"

    operator, args = term.operator, term.args
    if operator in _BINARY_PHRASES:
        index = next(k for k in range(1, len(args)) if term.with_args(args[: k + 1]).shape_error)
        prefix = build_product(args[:index]) if operator is Operator.MULTIPLY else args[0]
        left, right = describe_operand(prefix), describe_operand(args[index])
        return f"{left} cannot be {_BINARY_PHRASES[operator]} {right}"
    if operator in _SQUARE_PHRASES:
        operand = describe_operand(args[0])
        return f"{operand} is not square, so it does not have {_SQUARE_PHRASES[operator]}"
    latex = format_latex(term, style)
    if operator in SUBSCRIPTS:
        indices = [arg for arg in args[1:] if isinstance(arg, Index)]
        ranges = ", ".join(
            f"{format_latex(index, style)} runs to {index.size}" for index in indices
        )
        return f"the indices of {latex} do not match {describe_operand(args[0])}: {ranges}"
    return f"the shapes in {latex} are incompatible: {', '.join(map(describe_operand, args))}"
