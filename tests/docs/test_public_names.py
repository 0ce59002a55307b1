"""Every name that the user docs show can be imported. A released name must not be removed."""

import ast
import re
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name

import nbformat
import pytest

import derivations
import numeric

ROOT = Path(__file__).parents[2]

RELEASED_NAMES = {
    "derivations": """At Derivation Differential Family Finding Gaussian Grad Hessian Jacobian
        Product Report Sum assert_computes check cookbook delta derive det diag equation exp
        hadamard has hat identity indices kron log matrices norm ones scalars sigmoid sizes softmax
        sqrt step_tests tanh tr unit vec vectors verify write_notes""",
    "derivations:Derivation": """assume assuming chain check cite claim define say section
        set_to_zero suppose""",
    "derivations:cookbook": "derivation search",
    "derivations.library": "gaussian_differentials.derivation gaussian_gradients.derivation",
    "derivations.reports": "FORMATS",
    "numeric": """Comparison DOUBLE Precise Undefined check_gradient compare compare_precisely
        gradient sample slope""",
    "numeric:Precise": """active array det function identity inverse log matrix_root number pi
        power sqrt""",
    "numeric.roots": "find_root refine",
}


def list_examples():
    """Return the Python source of each code block in the docs and each cell in the notebooks."""
    pages = (path.read_text("utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
    notebooks = (nbformat.read(path, 4) for path in ROOT.glob("notebooks/*.ipynb"))
    blocks = [block for page in pages for block in re.findall(r"(?s)```python\n(.*?)```", page)]
    return blocks + [c.source for book in notebooks for c in book.cells if c.cell_type == "code"]


@pytest.mark.parametrize("owner", RELEASED_NAMES)
def test_released_names_resolve(owner):
    values = [resolve_name(f"{owner}.{name}") for name in RELEASED_NAMES[owner].split()]
    assert all(value is not None for value in values)


def test_the_package_exports_exactly_the_released_names():
    assert sorted(derivations.__all__) == sorted(RELEASED_NAMES["derivations"].split())


def test_the_examples_import_only_released_names():
    imported = {
        f"{node.module}.{alias.name}"
        for example in list_examples()
        for node in ast.walk(ast.parse(example))
        if isinstance(node, ast.ImportFrom) and node.module.startswith(("derivations", "numeric"))
        for alias in node.names
    }
    released = {
        f"{owner}.{name.partition('.')[0]}"
        for owner, names in RELEASED_NAMES.items()
        for name in names.split()
    }
    assert imported and imported <= released


def test_results_have_their_documented_attributes(check_text):
    report = check_text("$$(a + b)^2 = a^2 + b^2$$")
    results = {
        "steps problems counts ok": report,
        "verdict message symbolic numeric counterexample repair assumptions": report.steps[0],
        "lhs rhs path cell line column": report.steps[0],
        "markdown latex gradient steps": derivations.derive("x^T x", "x"),
        "name lhs rhs assuming number": derivations.cookbook[156],
        "outcome gap left right": numeric.compare(*[numeric.sample((2, 2))] * 2),
    }
    for names, result in results.items():
        assert len(attrgetter(*names.split())(result)) == len(names.split())
