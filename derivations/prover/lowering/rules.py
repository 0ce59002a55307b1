"""The lowering rule of each primitive operator."""

from derivations.prover.canonical_labeling import Indices
from derivations.prover.lowering import algebra, inverses, powers, symbols
from derivations.prover.lowering.context import LoweringContext, LoweringRule
from derivations.prover.polynomials import ONE_POLYNOMIAL, Polynomial
from derivations.terms.operators import Operator
from derivations.terms.term import Term, UnsupportedTermError


def _reject_term(context: LoweringContext, term: Term, *_: Indices) -> Polynomial:
    raise UnsupportedTermError(term.operator.value)


LOWERING_RULES: frozendict[Operator, LoweringRule] = frozendict({
    Operator.SYMBOL: symbols.lower_symbol,
    Operator.NUMBER: lambda context, number, *_: {(): number.value} if number.value else {},
    Operator.INDEX: algebra.lower_index,
    Operator.SIZE: lambda context, variable, *_: context.ring.build_size(variable.size),
    Operator.PI: algebra.lower_pi,
    Operator.IDENTITY: lambda context, term, row, column: context.build_deltas(row, column),
    Operator.ZERO: lambda *_: {},
    Operator.ONES: lambda *_: ONE_POLYNOMIAL,
    Operator.UNIT_VECTOR: algebra.lower_unit_vector,
    Operator.ADD: algebra.lower_add,
    Operator.NEGATE: algebra.lower_negate,
    Operator.MULTIPLY: algebra.lower_multiply,
    Operator.DIVIDE: powers.lower_divide,
    Operator.POWER: powers.lower_power,
    Operator.TRANSPOSE: lambda context, term, i, j: context.lower_term(term.args[0], j, i),
    Operator.INVERSE: inverses.lower_inverse,
    Operator.MATRIX_ROOT: inverses.lower_matrix_root,
    Operator.TRACE: algebra.lower_trace,
    Operator.DETERMINANT: inverses.lower_determinant,
    Operator.HADAMARD: algebra.lower_hadamard,
    Operator.KRONECKER: algebra.lower_kronecker,
    Operator.VEC: algebra.lower_vec,
    Operator.DIAGONAL_MATRIX: algebra.lower_diagonal_matrix,
    Operator.DIAGONAL: lambda context, term, i, _: context.lower_term(term.args[0], i, i),
    Operator.ELEMENTWISE: powers.lower_elementwise,
    Operator.CALL: _reject_term,
    Operator.ENTRY: algebra.lower_entry,
    Operator.MEMBER: symbols.lower_member,
    Operator.DELTA: algebra.lower_delta,
    Operator.LESS_THAN: algebra.lower_less_than,
    Operator.SUM: algebra.lower_sum,
    Operator.PRODUCT: powers.lower_product,
    Operator.TABLE: algebra.lower_table,
    Operator.FAMILY: _reject_term,
})  # fmt: skip
