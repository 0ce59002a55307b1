"""The notebooks run from top to bottom, and show typeset results."""

from pathlib import Path

import nbformat
import pytest

nbclient = pytest.importorskip("nbclient")

DIRECTORY = Path(__file__).parents[2] / "notebooks"
EXPECTED_MIME_TYPES = {
    "gaussian-audit.ipynb": {"text/html", "image/png"},
    "your-own-derivation.ipynb": {"text/html", "text/markdown"},
    "cookbook.ipynb": {"text/html", "text/latex"},
}


def test_every_notebook_is_listed():
    assert {path.name for path in DIRECTORY.glob("*.ipynb")} == EXPECTED_MIME_TYPES.keys()


@pytest.mark.parametrize("name", EXPECTED_MIME_TYPES)
def test_a_notebook_runs(name, tmp_path):
    notebook = nbformat.read(DIRECTORY / name, 4)
    nbformat.validate(notebook)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert EXPECTED_MIME_TYPES[name] <= {
        kind for output in outputs for kind in output.get("data", {})
    }
