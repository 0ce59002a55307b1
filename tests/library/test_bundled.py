"""The bundled derivations get their verdicts, and each check alone rejects their false mutants."""

from functools import cache
from random import Random

import pytest

from derivations import cookbook
from derivations.api.scripts import BUNDLED_SCRIPTS, load_derivations
from derivations.budget import Budget
from derivations.checker import decision
from derivations.evaluator.counterexamples import CounterexampleSearch
from derivations.evaluator.results import Agreement, Counterexample
from derivations.logic.goals import Goal
from derivations.logic.propositions import Equality
from derivations.prover.theorem import Theorem, prove_goal
from derivations.terms.operators import Operator
from derivations.terms.shapes import is_square
from derivations.terms.substitution import replace_subterms
from derivations.terms.traversal import traverse_preorder


@cache
def run_audit(name):
    """Return the report on the bundled `name`, and every goal that was proved for it."""
    goals = {}

    def record_proof(goal, budget):
        if isinstance(result := prove_goal(goal, budget), Theorem):
            goals[goal.conclusion] = goal
        return result

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decision, "prove_goal", record_proof)
        return load_derivations(name)[0].check(), list(goals.values())


@pytest.mark.parametrize(
    "name", [name for name in BUNDLED_SCRIPTS if name != "gaussian-differentials"]
)
def test_every_claim_is_proved(name):
    report, _ = run_audit(name)
    assert report.ok and report.counts["proved"] == report.claim_count > 0


def test_the_published_mistakes_are_found_and_expected():
    report, _ = run_audit("gaussian-differentials")
    assert report.ok and (report.counts["wrong"], report.counts["inherited"]) == (4, 1)
    assert report.counts["proved"] == report.claim_count - 5


def test_the_cookbook_is_proved_in_full():
    assert run_audit("cookbook")[0].counts["proved"] == len(cookbook) >= 120


def test_an_identity_is_found_by_number_name_or_words():
    assert cookbook[156] is cookbook["Woodbury identity"] is cookbook.search("woodbury")[0]
    with pytest.raises(KeyError, match="no identity 9999"):
        cookbook[9999]


def iter_mutations(term):
    yield "sign", -term
    yield "factor", 2 * term
    if is_square(term.shape) and not term.is_scalar:
        yield "transpose", term.T
    if (
        term.operator in (Operator.MULTIPLY, Operator.KRONECKER)
        and sum(not factor.is_scalar for factor in term.args) > 1
    ):
        yield "order", term.with_args(term.args[::-1])


def list_mutants(side):
    """One well-shaped mutant of each kind that the side allows."""
    subterms = [
        t
        for t in traverse_preorder(side)
        if t.operator not in (Operator.INDEX, Operator.NUMBER)
        and not (t.operator == Operator.SYMBOL and t.family)
    ]
    Random(repr(side)).shuffle(subterms)
    mutants = {}
    for subterm in subterms:
        for kind, edited in iter_mutations(subterm):
            if (
                kind not in mutants
                and not (side - (mutant := replace_subterms(side, {subterm: edited}))).shape_error
            ):
                mutants[kind] = mutant
    return mutants.items()


@pytest.mark.parametrize("name", BUNDLED_SCRIPTS)
def test_each_check_alone_rejects_the_false_mutants(name):
    """A mutant may be true. Then the prover must prove it; otherwise NumPy must refute it."""
    rejected, goals = [], run_audit(name)[1]
    for original in goals:
        lhs, rhs = original.conclusion.sides
        if rhs.is_zero:
            lhs, rhs = rhs, lhs
        for kind, mutant in list_mutants(rhs):
            goal = Goal(original.hypotheses, Equality(lhs, mutant))
            search = CounterexampleSearch(goal, Budget())
            result = search.run_quick_trials()
            budget = Budget(40_000) if isinstance(result, Counterexample) else Budget()
            if isinstance(prove_goal(goal, budget), Theorem):
                assert not isinstance(result, Counterexample), f"a false mutant is proved: {goal}"
            elif isinstance(result, Agreement):
                result = search.run_thorough_trials()
                assert isinstance(result, Counterexample), f"an unproved mutant agrees: {goal}"
            rejected += [kind] * isinstance(result, Counterexample)
    assert len(rejected) >= len(goals) and {"sign", "factor"} <= set(rejected)
