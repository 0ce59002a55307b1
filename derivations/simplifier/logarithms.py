"""The logarithm of a product, as a sum of logarithms."""

from derivations.prover.matrix_identities import split_determinant
from derivations.terms.applications import is_application
from derivations.terms.builders import build_sum
from derivations.terms.elementwise import build_log
from derivations.terms.operators import Operator
from derivations.terms.products import list_factors
from derivations.terms.term import ONE, Term
from derivations.terms.traversal import evaluate_rational


def split_logarithm(operand: Term) -> Term | None:
    """Return log(`operand`) in terms of simpler logarithms, or None if it does not split."""
    operator, args = operand.operator, operand.args
    factors = list_factors(operand) if operator is not Operator.NEGATE else None
    if factors and all(factor.is_scalar for factor, _ in factors):
        return build_sum(
            build_log(f) if e > 0 else -build_log(f) for f, e in factors if f is not ONE
        )
    if operator is Operator.POWER and args[0].operator is not Operator.NORM:
        is_even = (evaluate_rational(args[1]) or 1) % 2 == 0  # It hides the sign of its base.
        return None if is_even else args[1] * build_log(args[0])
    if operator is Operator.DETERMINANT and (product := split_determinant(args[0])):
        return build_log(product)
    if is_application(operand, "sqrt"):
        return build_log(args[0]) / 2
    return args[0] if is_application(operand, "exp") else None
