"""What both frontends hand to the checker: steps, with the remarks that stand between them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from derivations.logic.propositions import Constraint
from derivations.source import FileDiagnostic, SourceLocation
from derivations.terms.latex_style import DEFAULT_STYLE, LatexStyle
from derivations.terms.symbols import Symbol
from derivations.terms.term import Term


class Cue(Enum):
    """What the words before a formula say that it is."""

    NONE = "no words"
    PROSE = "words without a cue"
    CONCLUDES = "a conclusion"
    UNIVERSAL = "true for all values"
    DEFINES = "a definition"
    ASSUMES = "a premise"
    CASE = "a special case"
    UPDATES = "an update"
    MISTAKE = "a mistake"
    CLAIM = "marked as a claim in Python"


class Relation(Enum):
    EQUALS = "="
    DEFINES = ":="
    NAMES = "=:"
    REQUIRES = "=!"
    UP_TO_CONSTANT = "= ... + const"
    PROPORTIONAL = "∝"
    #: A bound, a range, a distribution or an update: something that is stated, not claimed.
    STATES = "states"
    OTHER = "other"

    @property
    def is_loose(self) -> bool:
        """Whether the sides may differ by a constant term or factor."""
        return self in (Relation.UP_TO_CONSTANT, Relation.PROPORTIONAL)


# A note on a reading is text. Its class says what follows from it.


class Reach(str):
    """How far a sign without brackets was taken to reach."""


class Guess(str):
    """A choice that may well be wrong, so that the step cannot be accused."""


class Usual(Guess):
    """A guess that is safe in a short text with declarations."""


class Strained(str):
    """A condition that is possible but unlikely: enough to excuse a step, too little to pass it."""


#: A reading with this note can excuse a step, but says nothing if it fails.
RESHAPED = "its symbols have other shapes than in the formulas before"


class Reading(NamedTuple):
    lhs: Term
    rhs: Term
    #: The choices that were made where the notation allows several.
    notes: tuple[str, ...] = ()


@dataclass(eq=False)
class Step:
    """One relation sign."""

    place: SourceLocation
    relation: Relation = Relation.EQUALS
    #: The likeliest reading, or None with the reason in `unread`.
    reading: Reading | None = None
    other_readings: Callable[[], Iterable[Reading]] = tuple
    unread: str = ""
    #: The left side, if only the right side could not be read.
    subject: Term | None = None
    cue: Cue = Cue.CLAIM
    #: Whether the left side is the right side of the step before.
    continues: bool = False
    #: Whether the next step continues this one.
    goes_on: bool = False
    inline: bool = False
    #: Whether there is too little prose around it to hide a condition.
    explicit: bool = True
    #: Reasons why the reading may be incomplete.
    doubts: list[str] = field(default_factory=list)
    #: The relative error that its rounded decimals allow.
    rounding: float = 0.0
    #: The variable of which a dropped constant is free, if the text names one.
    varying: tuple[Term, ...] = ()
    #: "given", "ignore" or "expect wrong", from a comment or from Python.
    mark: str = ""
    marked_at: SourceLocation | None = None
    #: The source line, the position of the sign in it, and the formula without its layout.
    excerpt: str = ""
    caret: int = 0
    formula: str = ""
    label: str = ""
    #: For the notes: why it holds, in words or by an earlier step.
    reason: str = ""
    cites: Step | None = None


class Assume(NamedTuple):
    hypothesis: Constraint
    place: SourceLocation
    #: Why it is implied, if it is not stated.
    because: str = ""


class Retract(NamedTuple):
    """The hypothesis no longer holds. If it is denied, no step can be `conditional` on it."""

    hypothesis: Constraint
    denied: bool = False


class RetractStated(NamedTuple):
    """What was stated of the symbol no longer holds. What is implied still does."""

    symbol: Term


class Hint(NamedTuple):
    """The text mentions this property somewhere, though it is not in force."""

    hypothesis: Constraint
    place: SourceLocation


class Imply(NamedTuple):
    """A definition that the notation implies, such as a bar for a mean."""

    symbol: Symbol
    value: Term
    place: SourceLocation
    because: str


class Constrain(NamedTuple):
    """An equation that the prose states in words, such as "they commute"."""

    lhs: Term
    rhs: Term
    place: SourceLocation


class Obscure(NamedTuple):
    """Something that was not understood may define or constrain this symbol."""

    symbol: Term
    why: str
    #: Whether it is only a description in words, such as "the optimal" or "centred".
    in_words: bool = False


class Release(NamedTuple):
    """The symbol is arbitrary again."""

    symbol: Term


class SetToZero(NamedTuple):
    """The prose sets the derivative at hand to zero."""

    place: SourceLocation


class Break(NamedTuple):
    """The start of a sentence, or of a section."""

    section: bool = False


class Text(NamedTuple):
    """Prose for the notes. Mathematics in it stands between dollar signs."""

    text: str
    heading: bool = False


Event = (
    Step
    | Assume
    | Retract
    | RetractStated
    | Hint
    | Imply
    | Constrain
    | Obscure
    | Release
    | SetToZero
    | Break
    | Text
)


@dataclass
class Argument:
    title: str
    events: list[Event] = field(default_factory=list)
    problems: list[FileDiagnostic] = field(default_factory=list)
    style: LatexStyle = DEFAULT_STYLE
    #: Whether it was written in Python, where steps need not run in the order of their lines.
    is_code: bool = False
    #: Whether there is so little prose that it is unlikely to hide a condition.
    is_short: bool = True
    #: The symbols whose shape the author states.
    declared: set[Term] = field(default_factory=set)
    #: The symbols that the prose mentions without stating their shape.
    introduced: set[Term] = field(default_factory=set)
    #: The letters of the symbols that are given a distribution.
    random: frozenset[str] = frozenset()
    #: The properties that the prose speaks of, perhaps in words that were not tied to a symbol.
    mentioned: Iterable[str] = ()
