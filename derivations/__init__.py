"""Check matrix-calculus derivations step by step.

The imports are lazy, so that checking a document never loads SymPy.
"""

lazy from derivations.api.check import check
lazy from derivations.api.derivation import Derivation, verify
lazy from derivations.api.derive import derive
lazy from derivations.api.findings import Finding, Report
lazy from derivations.api.notes import write_notes
lazy from derivations.library.cookbook import cookbook
lazy from derivations.sympy_frontend.assumptions import has
lazy from derivations.sympy_frontend.expressions import Family
lazy from derivations.sympy_frontend.operators import (
    At,
    Differential,
    Gaussian,
    Grad,
    Hessian,
    Jacobian,
    Product,
    Sum,
    delta,
    det,
    diag,
    exp,
    hadamard,
    hat,
    identity,
    indices,
    kron,
    log,
    matrices,
    norm,
    ones,
    scalars,
    sigmoid,
    sizes,
    softmax,
    sqrt,
    tanh,
    tr,
    unit,
    vec,
    vectors,
)
lazy from derivations.testing.assertions import assert_computes
lazy from derivations.testing.equations import equation
lazy from derivations.testing.steps import step_tests
lazy from derivations.version import __version__ as __version__

__all__ = [
    "At", "Derivation", "Differential", "Family", "Finding", "Gaussian", "Grad", "Hessian",
    "Jacobian", "Product", "Report", "Sum", "assert_computes", "check", "cookbook", "delta",
    "derive", "det", "diag", "equation", "exp", "hadamard", "has", "hat", "identity", "indices",
    "kron", "log", "matrices", "norm", "ones", "scalars", "sigmoid", "sizes", "softmax", "sqrt",
    "step_tests", "tanh", "tr", "unit", "vec", "vectors", "verify", "write_notes",
]  # fmt: skip
