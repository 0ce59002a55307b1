"""The result for one step."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, get_args

from derivations.logic.propositions import Equality
from derivations.source import SourceLocation
from derivations.terms.latex_printer import format_latex
from derivations.terms.latex_style import DEFAULT_STYLE, LatexStyle
from derivations.terms.term import Term

type Verdict = Literal[
    "proved", "tested", "given", "unchecked", "conditional", "wrong", "inherited"
]
#: A number, a vector or a list of rows. A number that a double cannot hold is a string.
type DisplayValue = int | float | str | list[DisplayValue]

VERDICTS: tuple[Verdict, ...] = get_args(Verdict.__value__)
CONFIRMED_VERDICTS: tuple[Verdict, ...] = ("proved", "tested")
FAILING_VERDICTS: tuple[Verdict, ...] = ("conditional", "wrong", "inherited")
NOT_RUN = "not run"


class CounterexampleValues(NamedTuple):
    """A counterexample, rounded for display."""

    sizes: dict[str, int]
    #: The value of each symbol and free index.
    values: dict[Term, DisplayValue]
    left: DisplayValue
    right: DisplayValue


@dataclass(repr=False)
class Diagnostic:
    """The `verdict` on the relation sign at `location`."""

    location: SourceLocation
    verdict: Verdict
    message: str = ""
    note: str = ""

    #: The interpretation that was checked; None if the step was not parsed.
    equation: Equality | None = None
    #: The sign between the sides of `equation`; "" if the relation is not an equality.
    sign: str = "="
    style: LatexStyle = DEFAULT_STYLE
    #: The step as the author wrote it, on one line. It is the key in a baseline.
    formula: str = ""
    #: The source text around the sign, and the index of the sign in it.
    excerpt: str = ""
    caret: int = 0
    #: What the preceding prose says that the step is.
    cue: str = ""

    #: The result of each check, in words.
    symbolic: str = NOT_RUN
    numeric: str = NOT_RUN
    assumptions: list[str] = field(default_factory=list)
    #: Those of `assumptions` that only resolve the scope of an operator.
    choices: list[str] = field(default_factory=list)
    #: The definitions that were unfolded.
    definitions: list[str] = field(default_factory=list)
    #: The kind of derivative and its layout, if the shapes allow only one.
    layout: tuple[str, str] | None = None
    counterexample_values: CounterexampleValues | None = None
    #: A right side with which the step has been checked and holds.
    repaired_rhs: Term | None = None
    #: The root cause, or the first step that needs the same condition.
    cause: SourceLocation | None = None

    #: Whether a directive or a baseline expects the failure.
    expected: bool = False
    #: The verdict that an `ignore` directive suppresses.
    suppressed_verdict: Verdict | None = None

    @property
    def ignored(self) -> bool:
        return self.suppressed_verdict is not None

    @property
    def is_failure(self) -> bool:
        return self.verdict in FAILING_VERDICTS and not self.expected

    @property
    def repair(self) -> str | None:
        """`repaired_rhs` in LaTeX."""
        return None if self.repaired_rhs is None else format_latex(self.repaired_rhs, self.style)

    @property
    def latex(self) -> str:
        """`equation` in LaTeX, or "" if the step is not a parsed equality."""
        if self.equation is None or not self.sign:
            return ""
        return f" {self.sign} ".join(format_latex(side, self.style) for side in self.equation.sides)

    @property
    def counterexample(self) -> dict[str, Any]:
        """`counterexample_values` in the public format, keyed by name; empty if there is none."""
        if self.counterexample_values is None:
            return {}
        values = {repr(leaf): value for leaf, value in self.counterexample_values.values.items()}
        return self.counterexample_values._asdict() | {"values": values}

    @property
    def named_values(self) -> list[tuple[str, DisplayValue]]:
        """The sizes and values of the counterexample, each with its name in `style`."""
        if self.counterexample_values is None:
            return []
        sizes, values, _, _ = self.counterexample_values
        return list(
            (
                sizes | {format_latex(leaf, self.style): value for leaf, value in values.items()}
            ).items()
        )

    def __repr__(self) -> str:
        return f"<{self.verdict}: {self.message}>"
