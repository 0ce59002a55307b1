import numpy as np
import pytest

DECLARATIONS = r"""Let $A, B \in \mathbb{R}^{n \times n}$, $W \in \mathbb{R}^{m \times n}$,
$x, y \in \mathbb{R}^n$ and $a \in \mathbb{R}$. Then """


@pytest.mark.parametrize(
    ("left", "right", "kind"),
    [
        (r"\nabla_x \|x - y\|^2", r"2 (x + y)", "sign"),
        (r"\nabla_x \|Wx\|^2", r"W^T W x", "factor 2"),
        (r"\nabla_x \|Wx\|^2", r"2 W W x", "cannot be multiplied"),
        (r"(AB)^{-1}", r"A^{-1} B^{-1}", "order"),
        (r"\nabla_A \log \det A", r"A^T", "inverse"),
        (r"\frac{d}{da} (a + 1)^4", r"4 (a + 1)^2", "exponent"),
        (r"(Ax)_i", r"\sum_j A_{ij} x_i", "index"),
    ],
)
def test_a_repair_names_its_kind_and_is_itself_true(check_text, list_verdicts, left, right, kind):
    (step,) = check_text(f"{DECLARATIONS}$${left} = {right}$$").steps
    assert step.verdict == "wrong"
    assert kind in step.message
    assert list_verdicts(f"{DECLARATIONS}$${left} = {step.repair}$$") == ["proved"]


def test_a_gradient_far_from_right_gets_its_true_value(check_text, list_verdicts):
    left = r"\nabla_x \log(x^T A x)"
    (step,) = check_text(f"{DECLARATIONS}$${left} = A^T A x$$").steps
    assert list_verdicts(f"{DECLARATIONS}$${left} = {step.repair}$$") == ["proved"]


def test_a_counterexample_can_be_redone_by_hand(check_text):
    (step,) = check_text(DECLARATIONS + r"$$(AB)^T = A^T B^T$$").steps
    example = step.counterexample
    a, b = (np.array(example["values"][name]) for name in "AB")
    assert a.shape == (2, 2)
    assert (a @ b).T.tolist() == example["left"] != example["right"] == (a.T @ b.T).tolist()


def test_a_shape_error_names_both_shapes(check_text):
    (step,) = check_text(DECLARATIONS + r"$$\nabla_x \|Wx\|^2 = 2 W W^T x$$").steps
    assert step.verdict == "wrong"
    assert "m×m" in step.message and "n×1" in step.message
