import pytest
from sympy import Eq, Q

from derivations import Derivation, Grad, cookbook, matrices, sizes, vectors

n = sizes("n")
A, B = matrices("A B", n, n)
x, y = vectors("x y", n)


def check_verdicts(derivation):
    return [step.verdict for step in derivation.check().steps]


@pytest.mark.parametrize(("solution", "verdict"), [(A.I * y, "proved"), (A * y, "wrong")])
def test_a_solved_form_is_checked_against_its_premise(solution, verdict):
    d = Derivation("A quadratic", Q.symmetric(A))
    f = d.define("f", x.T * A * x / 2 - y.T * x)
    d.set_to_zero(Grad(f, x))
    d.claim(x, solution)
    assert check_verdicts(d) == ["given", "given", verdict]


def test_a_chain_step_is_checked_against_its_neighbour():
    d = Derivation()
    d.chain((A * B).T).equals(A.T * B.T).equals((B * A).T)
    assert check_verdicts(d) == ["wrong", "proved"]


def test_a_defined_function_takes_other_arguments():
    d = Derivation()
    f = d.define("f", x.T * x, of=x)
    d.claim(f(2 * y), 4 * y.T * y)
    assert check_verdicts(d) == ["given", "proved"]


def test_a_block_ends_its_own_hypotheses_only():
    d = Derivation(assuming=[Q.symmetric(A)])
    with d.assuming(Q.symmetric(A), Q.symmetric(B)):
        d.claim((A * B).T, B * A)
    d.claim(A.T, A)
    d.claim(B.T, B)
    assert check_verdicts(d) == ["proved", "proved", "conditional"]


def test_an_equation_cannot_be_limited_to_a_block():
    with pytest.raises(ValueError, match="suppose"), Derivation().assuming(Eq(x, y)):
        pass


@pytest.mark.parametrize(("rhs", "ok"), [(B * A, True), (A * B, False)])
def test_an_expected_mistake_fails_only_if_it_holds(rhs, ok):
    d = Derivation()
    d.claim(A * B, rhs, expect="wrong")
    assert d.check().ok is ok


def test_a_citation_brings_its_hypotheses():
    d, conditional = Derivation(), [identity for identity in cookbook if identity.assuming]
    for identity in conditional:
        d.cite(identity)
    assert check_verdicts(d) == ["proved"] * len(conditional)


def test_a_reason_proves_nothing():
    d = Derivation()
    step = d.claim(A * B, B * A, because=cookbook[156]).step
    assert step.reason == "Matrix Cookbook 156" and check_verdicts(d) == ["wrong"]


def test_misplaced_arguments_are_explained():
    with pytest.raises(TypeError, match="title"):
        Derivation([Q.symmetric(A)])
    with pytest.raises(TypeError, match="cookbook"):
        Derivation().cite(156)
