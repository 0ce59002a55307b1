import pytest

from derivations.cli.main import main

DOCUMENT = r"""Let $A \in \mathbb{R}^{n \times n}$ be symmetric and $x \in \mathbb{R}^n$. Define

$$f(x) = x^T A x$$

$$\nabla_x f(x) = 3 A x$$

$$\nabla_x^2 f(x) = 3 A$$

$$x^T A x = \operatorname{tr}(A x x^T)$$

$$\|x\|^2 = \int_0^1 g(t) \, dt$$
"""


@pytest.fixture
def run_cli(tmp_path, monkeypatch, capsys):
    """Run a command beside notes.md, which has a step of nearly every verdict."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.md").write_text(DOCUMENT)

    def run_cli(*arguments):
        main(arguments)
        return capsys.readouterr().out

    return run_cli
