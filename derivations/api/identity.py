"""An entry of the Matrix Cookbook, which a derivation can cite."""

from dataclasses import dataclass
from typing import Any

import sympy as sp

from derivations.api.call_sites import CallSite


@dataclass(frozen=True, repr=False)
class Identity:
    """`lhs` equals `rhs` under the assumptions `assuming`."""

    number: int | None
    name: str
    lhs: Any
    rhs: Any
    assuming: tuple[Any, ...]
    call_site: CallSite

    def __str__(self) -> str:
        """The citation, which serves as the reason of a step."""
        return f"Matrix Cookbook {self.number}" if self.number else f"Matrix Cookbook: {self.name}"

    def __repr__(self) -> str:
        return f"<{self}: {self.name}>" if self.number else f"<{self}>"

    def _repr_latex_(self) -> str:
        return f"$${sp.latex(self.lhs)} = {sp.latex(self.rhs)}$$"
