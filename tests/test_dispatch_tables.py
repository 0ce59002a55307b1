"""A missing row would silently turn `proved` into `tested` or `unchecked`."""

from typing import get_args

import pytest

from derivations.checker.mutations import MUTATION_RULES, MutationKind
from derivations.evaluator.rules import EVALUATION_RULES
from derivations.frontend.elaborator.rules import ELABORATION_RULES
from derivations.frontend.latex.syntax_tree import SyntaxKind
from derivations.prover.differentiation import DIFFERENTIATION_RULES
from derivations.prover.lowering.rules import LOWERING_RULES
from derivations.prover.unfolding import UNFOLDING_RULES
from derivations.simplifier.differentials import MATRIX_DIFFERENTIATION_RULES
from derivations.simplifier.simplification import SIMPLIFICATION_RULES
from derivations.terms.latex_printer import PRINTING_RULES
from derivations.terms.operators import Operator
from derivations.terms.shape_rules import SHAPE_RULES

#: These take their shape from their own fields, not from their operands.
SELF_SHAPED = [
    Operator[name]
    for name in "SYMBOL NUMBER INDEX SIZE PI IDENTITY ZERO ONES UNIT_VECTOR CALL TABLE".split()
]
#: For each stage, the keys that it must handle and the tables that together handle them.
STAGES = {
    "shapes": (Operator, [SHAPE_RULES, SELF_SHAPED]),
    "printer": (Operator, [PRINTING_RULES]),
    "evaluator": (Operator, [EVALUATION_RULES]),
    "lowering": (Operator, [LOWERING_RULES, UNFOLDING_RULES]),
    "differentiation": (Operator, [DIFFERENTIATION_RULES, UNFOLDING_RULES]),
    "matrix differentiation": (Operator, [MATRIX_DIFFERENTIATION_RULES]),
    "simplifier": (Operator, [SIMPLIFICATION_RULES]),
    "elaborator": (get_args(SyntaxKind.__value__), [ELABORATION_RULES]),
    "repairs": (MutationKind, [MUTATION_RULES]),
}


@pytest.mark.parametrize("stage", STAGES)
def test_each_stage_has_a_rule_for_every_key(stage):
    keys, tables = STAGES[stage]
    assert set(keys) == {key for table in tables for key in table}
