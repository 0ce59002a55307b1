"""The public results: diagnostics that convert to SymPy, and display themselves in Jupyter."""

from typing import Any, Self

from derivations.diagnostics.check_result import CheckResult
from derivations.diagnostics.diagnostic import Diagnostic
from derivations.reports.messages import format_summary
lazy from derivations.reports.html import render_fragment
lazy from derivations.sympy_frontend.from_terms import to_sympy


class Finding(Diagnostic):
    """The verdict on one relation sign."""

    @classmethod
    def from_diagnostic(cls, diagnostic: Diagnostic) -> Self:
        return cls(**vars(diagnostic))

    @property
    def path(self) -> str:
        return self.location.path

    @property
    def cell(self) -> int | None:
        return self.location.cell

    @property
    def line(self) -> int:
        return self.location.line

    @property
    def column(self) -> int:
        return self.location.column

    @property
    def lhs(self) -> Any:
        """The left side as a SymPy expression, or None if the step was not parsed."""
        return self.equation and to_sympy(self.equation.lhs)

    @property
    def rhs(self) -> Any:
        """The right side as a SymPy expression, or None if the step was not parsed."""
        return self.equation and to_sympy(self.equation.rhs)

    def _repr_html_(self) -> str:
        return render_fragment(Report([self]))


class Report(CheckResult[Finding]):
    """The findings on all `steps` of a run, and the `problems` with its files."""

    @classmethod
    def from_result(cls, result: CheckResult) -> Self:
        return cls(list(map(Finding.from_diagnostic, result.steps)), result.problems, result.files)

    def __repr__(self) -> str:
        return f"<{format_summary(self)}>"

    def _repr_html_(self) -> str:
        return render_fragment(self)
