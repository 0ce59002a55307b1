"""Try each reading of one claim, and word the finding on a reading that holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from derivations.argument import RESHAPED, Argument, Cue, Reach, Reading, Relation, Step, Strained
from derivations.checker import conditions
from derivations.checker.attempts import Attempt, Bench
from derivations.checker.blame import Blame
from derivations.checker.expansion import Expansion
from derivations.checker.forms import by_name, is_dropped_constant, stem, symbols_of
from derivations.diagnostics.diagnostic import Diagnostic, Verdict
from derivations.logic.constraint_table import build_constraint_table
from derivations.logic.propositions import Equality
from derivations.terms.applications import Elementwise
from derivations.terms.builders import build_term
from derivations.terms.elementwise import build_log
from derivations.terms.latex_printer import format_latex
from derivations.terms.latex_style import LatexStyle
from derivations.terms.operators import Operator
from derivations.terms.shapes import is_square
from derivations.terms.substitution import canonicalize_binders
from derivations.terms.term import Term
from derivations.terms.traversal import is_comparable, traverse_preorder
lazy from derivations.simplifier.closed_forms import compute_closed_form

_MOST_READINGS = 24
#: The relations whose reading is the equation as it was written, and their signs.
_SIGNS = {
    Relation.EQUALS: "=",
    Relation.REQUIRES: "=",
    Relation.DEFINES: ":=",
    Relation.NAMES: "=:",
}
_STATIONARY = "makes the derivative zero; that this is a maximum or a minimum is not shown here"


@dataclass
class Judge:
    step: Step
    argument: Argument
    bench: Bench
    blame: Blame

    @property
    def style(self) -> LatexStyle:
        return self.argument.style.with_indices_of(*(self.step.reading or ())[:2])

    def readings(self) -> Iterator[Reading]:
        assert self.step.reading is not None
        yield self.step.reading
        seen = {self.step.reading[:2]}
        for reading in islice(self.step.other_readings(), 4 * _MOST_READINGS):
            if (
                reading[:2] not in seen
                and is_comparable(*reading[:2])
                and len(seen) < _MOST_READINGS
            ):
                seen.add(reading[:2])
                yield reading

    def attempts(self) -> list[Attempt]:
        """Each reading up to the first that holds, which is then the only one."""
        failed = []
        for reading in self.readings():
            for variant in self._without_constants(reading):
                if attempt := self.bench.attempt(variant):
                    return [attempt]
                if RESHAPED not in reading.notes:
                    failed.append(attempt)
        failed.sort(key=lambda attempt: attempt.decision is None)
        if self.step.cue is Cue.CLAIM:
            return failed
        return (
            [same] if (same := conditions.with_names_identified(failed[0], self.bench)) else failed
        )

    def _without_constants(self, reading: Reading) -> list[Reading]:
        """Sides that are equal up to a constant have the same derivative."""
        lhs, rhs, notes = reading
        if not (self.step.relation.is_loose and lhs.is_scalar and rhs.is_scalar):
            return [reading]
        pairs = [(lhs, rhs)]
        if self.step.relation is Relation.PROPORTIONAL:  # Between logarithms, ∝ is used for both.
            pairs = [
                (build_log(Elementwise("abs", lhs)), build_log(Elementwise("abs", rhs))),
                *pairs,
            ]
        return [
            Reading(
                build_term(Operator.GRADIENT, a, v),
                build_term(Operator.GRADIENT, b, v),
                (*notes, f"the constant is free of {v!r}"),
            )
            for (a, b), v in product(pairs, self._variables(lhs, rhs)[:6])
        ] or [reading]

    def _variables(self, lhs: Term, rhs: Term) -> list[Term]:
        """What a dropped constant may be free of: what the text names, or else any symbol."""
        world = self.bench.world
        values = [d.value for s in world.reach(lhs) if (d := world.definitions.get(s))]
        shared = symbols_of(lhs, *values) & world.reach(rhs)
        shared = {symbol for symbol in shared if not is_dropped_constant(symbol)}
        first_arguments = [
            term.args[1:2] for term in traverse_preorder(lhs) if term.operator is Operator.CALL
        ]
        named = self.step.varying or next(iter(first_arguments), ())
        free = (s for s in shared if not s.family and s not in world.definitions)
        return [variable for variable in named if variable in shared] or [*by_name(free)]

    def finding(self, verdict: Verdict, message: str, attempt: Attempt | None = None) -> Diagnostic:
        step = self.step
        reading = step.reading if attempt is None or step.relation.is_loose else attempt.reading
        finding = Diagnostic(
            step.place,
            verdict,
            message,
            equation=Equality(*reading[:2]) if reading else None,
            sign=_SIGNS.get(step.relation, ""),
            style=self.style,
            excerpt=step.excerpt,
            caret=step.caret,
            formula=step.formula,
            cue=step.cue.value,
        )
        if attempt is None:
            return finding
        used = islice(attempt.expansion.used.items(), 20)
        finding.definitions = [f"{s!r} from {d.place.line_label}" for s, d in used if not d.because]
        finding.assumptions = list(dict.fromkeys(self._assumptions(attempt)))
        finding.choices = [str(note) for note in attempt.reading.notes if isinstance(note, Reach)]
        if attempt.decision is not None:
            finding.symbolic = attempt.decision.symbolic_summary
            finding.numeric = attempt.decision.numeric_summary
        return finding

    def _assumptions(self, attempt: Attempt) -> Iterator[str]:
        yield from map(str, self.bench.knowledge.context(attempt.terms).assumptions)
        for symbol, definition in attempt.expansion.used.items():
            if definition.because:
                yield f"{symbol!r} = {format_latex(definition.value)}, since {definition.because}"
        for premise in attempt.premises:
            if premise.unknown:
                line = premise.place.line_label
                yield f"the derivative by {stem(premise.unknown)} is zero ({line})"
            else:
                yield f"the premise of {premise.place.line_label}"
        yield from map(str, attempt.reading.notes)

    def passed(self, attempt: Attempt) -> Diagnostic:
        for note in attempt.reading.notes:
            if isinstance(note, Strained):
                return self.finding("unchecked", f"{note}; write that out if it is meant", attempt)
        for symbol, definition in attempt.expansion.used.items():
            # Who means the special case does not go on writing the symbol.
            is_special = definition.solved or definition.is_case
            if (
                is_special
                and definition.value.is_zero
                and symbol in attempt.reading.rhs.free_symbols
            ):
                message = f"it holds only with the {symbol!r} = 0 of {definition.place.line_label}"
                return self.finding("unchecked", message, attempt)
        if attempt.outcome == "proved":
            finding = self.finding("proved", "true for all sizes", attempt)
        else:
            finding = self.finding("tested", "agrees numerically; no proof was found", attempt)
        finding.layout = _layout(attempt.reading.lhs) if not self.step.continues else None
        if attempt.by_substitution:
            stationary = attempt.premises[0].unknown is not None
            finding.message = _STATIONARY if stationary else "satisfies the premise"
        return finding


def checked_value(term: Term, bench: Bench) -> Term | None:
    """What a term comes to when it is differentiated or multiplied out, if that can be checked."""
    written = Expansion(bench.world, 0)
    value = compute_closed_form(
        written(term), build_constraint_table(bench.knowledge.context([written(term)]).constraints)
    )
    if value is None or value is canonicalize_binders(term) or written.unknown:
        return None
    return value if bench.attempt(Reading(term, value)) else None


def _layout(derivative: Term) -> tuple[str, str] | None:
    """The kind of a first derivative and its layout, if its shape shows them."""
    flipped = derivative.operator is Operator.TRANSPOSE
    inner = derivative.args[0] if flipped else derivative
    if inner.operator is not Operator.GRADIENT or is_square(inner.shape):
        return None
    body, variable = inner.args
    if variable.is_scalar or Operator.GRADIENT in body.operators:
        return None
    return "gradient" if body.is_scalar else "Jacobian", "numerator" if flipped else "denominator"
