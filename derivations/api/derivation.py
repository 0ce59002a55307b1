"""Write a derivation in Python: definitions, chains of equalities, and derivatives set to zero."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import sympy as sp
from sympy.assumptions import AppliedPredicate

from derivations.api.call_sites import find_call_site
from derivations.api.findings import Finding, Report
from derivations.api.identity import Identity
from derivations.argument import Argument, Assume, Break, Reading, Relation, Retract, Step, Text
from derivations.checker.driver import check_argument, check_steps
from derivations.logic.propositions import Constraint
from derivations.source import SourceLocation
from derivations.sympy_frontend.assumptions import (
    PropertyAssumption,
    convert_assumption,
    convert_symbol_assumptions,
)
from derivations.sympy_frontend.expressions import (
    UnevaluatedMatrixSymbol,
    UnevaluatedSymbol,
    build_expression,
)
from derivations.sympy_frontend.nodes import (
    ConversionError,
    build_sympy_length,
    convert_shape,
    to_expression,
)
from derivations.sympy_frontend.to_terms import TermConverter
from derivations.terms.constants import build_zero
from derivations.terms.latex_printer import format_latex
from derivations.terms.latex_style import LatexStyle
from derivations.terms.operators import Operator
from derivations.terms.symbols import Symbol
from derivations.terms.traversal import list_free_symbols
lazy from derivations.notes.from_code import render_derivation


class Chain:
    """a = b = c. Pass one as the reason of a later step to refer to it by number."""

    def __init__(self, derivation: Derivation, last_side: Any, step: Step | None = None) -> None:
        self._derivation, self._last_side, self.step = derivation, last_side, step

    def equals(self, rhs: Any, because: Any = "", *, expect: str = "") -> Chain:
        """Claim that the last side is `rhs`. With `expect="wrong"`, it fails only if it holds."""
        if expect not in ("", "wrong"):
            raise ValueError(f'expect can only be "wrong", not {expect!r}')
        step = self._derivation._add_step(
            self._last_side, rhs, Relation.EQUALS, because, self.step is not None
        )
        step.mark = "expect wrong" if expect else ""
        self._last_side, self.step = rhs, step
        return self


class Derivation:
    """Steps under the assumptions `assuming`. `differential` is the LaTeX of the d in dX."""

    def __init__(
        self,
        title: str = "Derivation",
        assuming: Iterable[Any] = (),
        *,
        differential: str = r"\mathrm{d}",
    ) -> None:
        if not isinstance(title, str):
            raise TypeError("the title comes first; pass hypotheses as assuming=[...]")
        self.argument = Argument(title, style=LatexStyle(differential=differential), is_code=True)
        self._converter = TermConverter()
        #: The scalars whose SymPy assumptions have been added.
        self._known_scalars: set[Symbol] = set()
        self.assume(*_to_list(assuming))

    def say(self, text: str) -> None:
        """Add the paragraph `text` to the notes. Mathematics in it is between dollar signs."""
        self.argument.events.append(Text(" ".join(text.split())))

    def section(self, title: str) -> None:
        """Start a section with the heading `title`."""
        self.argument.events += [Break(section=True), Text(title, heading=True)]

    def assume(self, *assumptions: Any) -> list[Constraint]:
        """Add `assumptions`, such as `Q.symmetric(A)` or `N > n`, for all later steps."""
        self._converter.start_step(
            part
            for a in assumptions
            for part in (a.arguments if isinstance(a, AppliedPredicate) else [a])
        )
        equations = [a for a in assumptions if isinstance(a, sp.Equality)]
        others = [a for a in assumptions if not isinstance(a, sp.Equality)]
        constraints = [c for a in others for c in convert_assumption(a, self._converter)]
        self.argument.events += [Assume(c, find_call_site().location) for c in constraints]
        for equation in equations:
            if error := self._add_step(equation.lhs, equation.rhs, Relation.REQUIRES).unread:
                raise ConversionError(f"in the assumption {equation}, {error}")
        return constraints

    @contextmanager
    def assuming(self, *assumptions: Any) -> Iterator[None]:
        """Add `assumptions` for the steps of one `with` block."""
        if any(isinstance(a, sp.Equality) for a in assumptions):
            raise ConversionError("an equation holds from where it is stated; use suppose")
        outer_constraints = self._collect_active_constraints()
        self.argument.events.append(Break())
        constraints = self.assume(*assumptions)
        yield
        self.argument.events += [
            *(Retract(c) for c in constraints if c not in outer_constraints),
            Break(),
        ]

    def define(self, name: str, value: Any, of: Iterable[Any] = ()) -> Any:
        """Define `name` as `value`, a function of the symbols `of`; return it for later steps."""
        shape, parameters = convert_shape(value), _to_list(of)
        if any(shape):
            defined = UnevaluatedMatrixSymbol(name, *map(build_sympy_length, shape))
        else:
            defined = UnevaluatedSymbol(name, real=True)
        if parameters:
            defined = build_expression(Operator.CALL, defined, *parameters, shape=shape)
        self._add_step(defined, value, Relation.DEFINES)
        return defined

    def chain(self, lhs: Any) -> Chain:
        """Start a chain of equalities at `lhs`."""
        return Chain(self, lhs)

    def claim(self, lhs: Any, rhs: Any, because: Any = "", *, expect: str = "") -> Chain:
        """Claim `lhs` = `rhs`: an identity, a consequence of the premises, or a solved form."""
        return self.chain(lhs).equals(rhs, because, expect=expect)

    def suppose(self, lhs: Any, rhs: Any) -> Chain:
        """Add the premise `lhs` = `rhs`, on which later steps may rely."""
        return Chain(self, rhs, self._add_step(lhs, rhs, Relation.REQUIRES))

    def cite(self, identity: Identity) -> Chain:
        """Claim the catalogue's `identity`, under its own assumptions."""
        if not isinstance(identity, Identity):
            raise TypeError("cite takes an entry of the catalogue, such as cookbook[156]")
        with self.assuming(*identity.assuming):
            step = self._add_step(identity.lhs, identity.rhs, Relation.EQUALS)
        step.place, step.excerpt = identity.call_site
        return Chain(self, identity.rhs, step)

    def set_to_zero(self, derivative: Any) -> Chain:
        """Add the premise that `derivative` is zero."""
        return self.suppose(derivative, 0)

    def check(self) -> Report:
        return Report.from_result(check_argument(self.argument))

    def _collect_active_constraints(self) -> set[Constraint]:
        latest = {e.hypothesis: e for e in self.argument.events if isinstance(e, Assume | Retract)}
        return {constraint for constraint, event in latest.items() if isinstance(event, Assume)}

    def _add_step(
        self, lhs: Any, rhs: Any, relation: Relation, because: Any = "", continues: bool = False
    ) -> Step:
        location, line = find_call_site()
        step = Step(
            location, relation, continues=continues, excerpt=line, caret=location.column - 1
        )
        step.cites = because.step if isinstance(because, Chain) else None
        step.reason = "" if step.cites else str(because)
        sides = [to_expression(lhs), to_expression(rhs)]
        try:
            self._converter.start_step(sides)
            left, right = map(self._converter.convert_expression, sides)
        except ConversionError as error:
            step.unread = str(error)
        else:
            step.reading = Reading(
                build_zero(right.shape) if left.is_zero else left,
                build_zero(left.shape) if right.is_zero else right,
            )
            step.formula = f"{format_latex(left)} = {format_latex(right)}"
            self.argument.declared.update(list_free_symbols(left, right))
        self._add_symbol_assumptions(location)
        self.argument.events.append(step)
        return step

    def _add_symbol_assumptions(self, location: SourceLocation) -> None:
        """Assume at `location` what each new scalar carries, such as `positive=True`."""
        for symbol, sympy_symbol in self._converter.scalars.items():
            if symbol not in self._known_scalars:
                self._known_scalars.add(symbol)
                self.argument.events += [
                    Assume(c, location) for c in convert_symbol_assumptions(symbol, sympy_symbol)
                ]

    def _repr_markdown_(self) -> str:
        return render_derivation(self.argument, check_steps(self.argument))


def create_derivation(expressions: Iterable[Any], assumptions: Iterable[Any]) -> Derivation:
    """Return an empty derivation whose `assumptions` may refer to the sizes in `expressions`."""
    derivation = Derivation()
    derivation._converter.start_step(expressions)
    derivation.assume(*_to_list(assumptions))
    return derivation


def verify(lhs: Any, rhs: Any, assuming: Iterable[Any] = ()) -> Finding:
    """Check that the SymPy expressions `lhs` and `rhs` are equal under `assuming`."""
    derivation = create_derivation([lhs, rhs], assuming)
    derivation.claim(lhs, rhs)
    return derivation.check().steps[-1]


def _to_list(items: Any) -> list[Any]:
    """Return `items` as a list. One expression or assumption stands for a list of one."""
    return [items] if isinstance(items, sp.Basic | PropertyAssumption | str) else list(items)
