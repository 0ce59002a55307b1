"""Whether a failure is plainly a mistake, rather than a condition that is stated in words."""

from derivations.argument import Cue, Relation
from derivations.checker.failing.failures import Failure
from derivations.checker.failing.repairs import Repair
from derivations.checker.forms import (
    has_derivative,
    is_name,
    is_worked_out,
    symbols_of,
    variables_of,
)
from derivations.checker.mutations import MutationKind
from derivations.checker.world import Premise
from derivations.terms.operators import Operator
from derivations.terms.shapes import is_square
from derivations.terms.symbols import get_root_symbol
from derivations.terms.term import Term
from derivations.terms.traversal import count_subterms


def is_evident(failure: Failure, repair: Repair | None) -> bool:
    """Whether the failure is plainly a mistake.

    The more prose there is, and the less is declared, the likelier it is that a condition was
    missed. Then only the near miss of an identity is taken for a mistake.
    """
    step, well_declared = failure.step, failure.is_well_declared
    if failure.is_vouched:
        return True
    if not well_declared and _is_loose(failure):
        return False
    near_miss = repair is not None and _is_near_miss(failure, repair)
    if failure.is_ill_shaped:
        return near_miss or _is_evident_shape_error(failure)
    if failure.calculates:
        if failure.is_plain or (well_declared and not failure.new_symbols):
            return True
        is_closed = failure.argument.is_short and failure.left == failure.right and not step.inline
        return near_miss or (is_closed and not failure.restates) or _is_whole_result(failure)
    if failure.restates:
        if repair and near_miss and not repair.rescales and count_subterms(failure.rhs) > 12:
            return True  # Two long formulas do not agree so nearly by chance.
        is_claimed = step.cue in (Cue.CONCLUDES, Cue.UNIVERSAL)
        return is_claimed and well_declared and (step.explicit or near_miss)
    if failure.relates:
        return near_miss and well_declared and step.cue is not Cue.PROSE
    if failure.is_plain and (failure.is_asserted or not failure.constrains):
        return True
    return near_miss and (well_declared or not failure.constrains)


def may_be_a_slip(failure: Failure) -> bool:
    """Whether a decisive repair would outweigh every doubt."""
    is_statement = is_name(failure.lhs) or failure.relates or failure.constrains
    if failure.step.relation is not Relation.EQUALS or (is_statement and not failure.calculates):
        return False
    if failure.knowledge.constrained & (
        failure.lhs.free_symbols | failure.rhs.free_symbols
    ):  # A term may vanish.
        return False
    if failure.differentiates and failure.is_ill_shaped:  # It may be only a layout.
        return False
    return not ((failure.differentiates or failure.is_ill_shaped) and _is_loose(failure))


def is_slip(failure: Failure, repair: Repair) -> bool:
    """A whole side may be rescaled on purpose, or by a definition that was missed."""
    is_unsure = repair.rescales and (failure.step.doubts or failure.attempt.expansion.unknown)
    return _is_near_miss(failure, repair) and not is_unsure


def _solved_premise(failure: Failure) -> Premise | None:
    """The derivative that the text has set to zero, if this step is solved for its variable."""
    unknown = get_root_symbol(failure.lhs) if failure.rearranges else None
    solved = (p for p in failure.attempt.premises if p.stated and unknown and p.unknown is unknown)
    return next(solved, None)


def _is_whole_result(failure: Failure) -> bool:
    """A derivative or a stationary point, written out in the symbols that it should have."""
    step, attempt = failure.step, failure.attempt
    opens = not step.continues or (failure.defining and has_derivative(failure.lhs))
    if not opens or step.inline or not is_worked_out(failure.rhs) or failure.new_symbols:
        return False
    if premise := _solved_premise(failure):
        # A covariance may cancel. A multiplier that is gone was eliminated in words.
        gone = symbols_of(premise.lhs) - failure.left - failure.right
        return all(is_square(s.shape) and not s.is_scalar for s in gone)
    if not failure.differentiates:
        return False
    # A name that the left side does not use hints at another problem, with the same letters.
    known = attempt.expansion.world.reach(failure.lhs)
    if not (failure.argument.is_short or symbols_of(failure.rhs) <= known):
        return False
    # A symbol that should be there and is not may have been given a value in words.
    if not (absent := failure.left - failure.right - variables_of(failure.lhs)):
        return True
    value = failure.worked_out(failure.lhs)
    return value is not None and absent.isdisjoint(failure.symbols(value))


def _is_loose(failure: Failure) -> bool:
    """Forms that long texts use freely, trusting the reader to supply the context."""
    is_chain_rule = has_derivative(failure.lhs) and not is_worked_out(failure.rhs)
    if failure.is_ill_shaped:
        # A variable that was taken for a scalar may be the matrix that the other side suggests.
        variables = variables_of(failure.lhs) - failure.argument.declared
        return failure.step.inline or is_chain_rule or any(v.is_scalar for v in variables)
    by_intermediate = not variables_of(failure.rhs).isdisjoint(failure.attempt.expansion.used)
    is_described = not failure.knowledge.described.keys().isdisjoint(failure.left | failure.right)
    return (failure.step.inline and is_described) or (is_chain_rule and by_intermediate)


def _is_near_miss(failure: Failure, repair: Repair) -> bool:
    may_be_copied = failure.step.continues and not failure.new_symbols
    if not failure.left | failure.right or (repair.is_trivial and not may_be_copied):
        return False
    if failure.is_well_declared:
        return True
    if not failure.argument.is_short and _changes_symbols(failure, repair):
        return False
    return repair.is_slip and (failure.differentiates or _is_substantial(failure))


def _is_substantial(failure: Failure) -> bool:
    """Between short sides, or with a bare number, some small edit nearly always fits."""
    smaller, larger = sorted(map(count_subterms, (failure.lhs, failure.rhs)))
    is_number = not symbols_of(failure.rhs) and failure.rhs.operators.isdisjoint(
        (Operator.SIZE, Operator.PI)
    )
    is_long = smaller + larger > (12 if failure.step.inline else 9) and (smaller > 1 or larger > 6)
    return is_long and not is_number


def _changes_symbols(failure: Failure, repair: Repair) -> bool:
    """A symbol that only one side has may be an abbreviation, a function or a special case."""
    if failure.differentiates and not failure.new_symbols:
        return False
    if failure.is_supposed and failure.left - failure.right:
        return True  # What is assumed may be what removes the symbol.
    if _opens_a_variant(failure) or (
        repair.kind is MutationKind.SYMBOL and failure.left != failure.right
    ):
        return True
    lhs, rhs = map(failure.symbols, repair.reading[:2])
    removed = (failure.left | failure.right) - lhs - rhs
    inserted = symbols_of(repair.factor) if repair.factor else set()
    return bool(removed or inserted - failure.argument.declared)


def _opens_a_variant(failure: Failure) -> bool:
    """After M = A + B, x'Mx = x'(A - B)x begins the next case."""
    step = failure.step
    is_consequence = step.continues or step.cue is Cue.CONCLUDES or failure.estimates
    if is_consequence or failure.differentiates or is_name(failure.lhs):
        return False
    return not symbols_of(failure.rhs) <= symbols_of(failure.lhs)


def _is_evident_shape_error(failure: Failure) -> bool:
    lhs, rhs = failure.lhs, failure.rhs
    clash = lhs.shape_error or rhs.shape_error
    if (
        clash is None
        and Operator.DIFFERENTIAL in lhs.operators
        and lhs.is_scalar
        and is_square(rhs.shape)
    ):
        return True  # A differential has the shape of its operand in every layout.
    if clash and _broadcasts(clash) and not failure.is_plain:
        return False
    is_premise = rhs.is_zero and not failure.calculates and failure.step.cue is not Cue.NONE
    return failure.is_well_declared and not is_premise


def _broadcasts(clash: Term) -> bool:
    """Whether NumPy would accept the shapes."""
    axes = zip(*(arg.shape for arg in clash.args), strict=True)
    return clash.operator in (Operator.ADD, Operator.HADAMARD) and all(
        len(set(dims) - {()}) < 2 for dims in axes
    )
