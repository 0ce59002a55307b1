"""Turn the statements of each formula into steps."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

from derivations.argument import Cue, Event, Obscure, Relation, Step
from derivations.errors import report_internal_error
from derivations.frontend.elaborator.name_resolution import NameResolver
from derivations.frontend.errors import ParseError
from derivations.frontend.events.links import Case, Context, Link
from derivations.frontend.events.sides import Side
from derivations.frontend.latex.lexer import Token, format_tokens, list_texts
from derivations.frontend.latex.notation import MEMBERSHIPS, ORDERS
from derivations.frontend.latex.statements import Statement
from derivations.frontend.latex.syntax_tree import NameKey
from derivations.frontend.latex.token_tree import BRACES, list_root_tokens
from derivations.frontend.prose import english
from derivations.frontend.prose.formulas import Formula
from derivations.frontend.prose.sentences import last_cue

#: An event, or a function that makes events once the shapes are known.
Pending = Event | Callable[[], Iterable[Event]]

_RELATIONS = {
    "=": Relation.EQUALS,
    r"\equiv": Relation.EQUALS,
    ":=": Relation.DEFINES,
    "=:": Relation.NAMES,
    "=!": Relation.REQUIRES,
    r"\propto": Relation.PROPORTIONAL,
}
#: More words than this, outside declarations, could hide a condition.
_FEW_WORDS = 30
#: Fewer tokens than these may be a bound, a name with its scripts, or a function with arguments.
_BOUND, _NAME, _CALL = 7, 9, 12
#: A decimal that may have been rounded: not 0.5, 0.25, 2.0 or 0.01.
_ROUNDED = re.compile(r"(?!0\.0*1$)\d+\.(?:\d{0,2}[1-46-9]|\d{3,})")


class Chains:
    def __init__(self) -> None:
        #: Each step with the number of its formula.
        self.steps: list[tuple[int, Step]] = []
        #: The author's sign for a differential.
        self.differential = r"\mathrm{d}"
        #: The side from which the chain goes on, and whether an unread one came after it.
        self._left: Side | None = None
        self._skipped = False
        self._link: Link | None = None

    def read(self, formula: Formula, names: NameResolver, context: Context) -> Iterator[Pending]:
        if formula.error:
            text = formula.passage.text
            signs = [match.start() for match in re.finditer("=", text[:5000])][:50]
            for offset in signs if signs or len(text) <= 5000 else [0]:
                yield self._step(formula, offset, Relation.EQUALS, formula.error)
        statements = [s for s in formula.statements if s.relations]
        for statement in sorted(statements, key=lambda s: not _is_aside(formula, s)):
            before = None if statement.sides[0] else self._link
            view = names.create_sibling(before.names.free_indices if before else {})
            if _is_criterion(formula, statement):
                yield from self._stated(formula, statement)
            elif _is_remark(statement, view):
                yield from self._stated(formula, statement)
                if _constrains(statement, view):
                    tokens = [token for side in statement.sides for token in side]
                    yield obscured(tokens, formula, view, "constrains")
            else:
                yield from self._chain(formula, statement, view, context)

    def _step(self, formula: Formula, offset: int, relation: Relation, unread: str = "") -> Step:
        offset += formula.passage.offset
        step = Step(formula.source.locate_offset(offset), relation, unread=unread, cue=formula.cue)
        step.inline, (step.excerpt, step.caret) = (
            formula.is_inline,
            formula.source.extract_excerpt(offset),
        )
        self.steps.append((formula.number, step))
        return step

    def _stated(self, formula: Formula, statement: Statement) -> list[Step]:
        signs = [sign for sign in statement.relations if sign.text not in MEMBERSHIPS]
        return [self._step(formula, sign.start, Relation.STATES) for sign in signs]

    def _chain(
        self, formula: Formula, statement: Statement, names: NameResolver, context: Context
    ) -> Iterator[Pending]:
        continues = not statement.sides[0] and self._left is not None
        if not continues:
            self._left, self._skipped, self._link = Side(formula, statement.sides[0]), False, None
        cue = _cue_within(formula, statement)
        for position, sign in enumerate(statement.relations, 1):
            if sign.text in MEMBERSHIPS:
                return
            assert self._left is not None
            left, right = self._left, Side(formula, statement.sides[position])
            if continues and self.steps:
                self.steps[-1][1].goes_on = True
            is_name = not continues and len(left.tokens) < _NAME
            step = self._step(formula, sign.start, _relation(sign.text, cue, is_name))
            step.cue, step.continues = cue, continues
            step.formula = f"{left.written} {sign.text} {right.written}"
            is_last = position == len(statement.relations)
            step.label = statement.labels.get(position) or (formula.label if is_last else "")
            if sign.text in _RELATIONS:
                view, cases = names.create_sibling(names.free_indices), _cases(formula, statement)
                link = Link((left, right), view, context, not continues, cases)
                yield from self._equation(
                    step, link, {position - 1, position} & statement.ambiguous_sides
                )
            else:
                kind = "approximations" if sign.text == r"\approx" else "inequalities"
                step.unread = f"{kind} are not checked"
                yield step
                if is_name and sign.text in (r"\approx", r"\leftarrow"):
                    yield obscured(left.tokens[:1], formula, names, "changes or approximates")
                self._left, self._skipped = right, False
            continues = True

    def _equation(self, step: Step, link: Link, uncertain: set[int]) -> Iterator[Pending]:
        left, right = link.sides
        try:
            if not left.tokens or not right.tokens:
                raise ParseError("one of its sides is missing")
            link.fit(self._link.choices if self._link else None)
        except Exception as error:  # Not even a fault of ours may cost the steps around it.
            step.unread = (
                str(error) if isinstance(error, ParseError) else report_internal_error(error)
            )
            yield from self._unread(step, link)
            return
        formula, names, tokens = right.formula, link.names, left.tokens + right.tokens
        doubts = {
            "the side before it could not be read": self._skipped,
            "it may go on in the next row": uncertain,
            "the text says that terms are dropped or approximated": formula.loose,
            "a repeated index may be summed": names.free_indices and names.facts.says("einstein"),
            "a symbol has another shape than before": link.renewed,
            "its superscripts may be labels, as 1 is one elsewhere": _is_numbered(tokens, names),
        }
        step.doubts = [doubt for doubt, applies in doubts.items() if applies]
        step.explicit, step.rounding = formula.words_before <= _FEW_WORDS, _rounding(tokens)
        if step.relation is Relation.EQUALS and _has_constant(link):
            step.relation = Relation.UP_TO_CONSTANT
        if signs := names.facts.dialect(formula).differentials:
            self.differential = next((t.text for t in tokens if t.text in signs), self.differential)
        self._left, self._skipped, self._link = right, False, link
        yield lambda: [_with_readings(step, link)]

    def _unread(self, step: Step, link: Link) -> Iterator[Pending]:
        left, right = link.sides
        subject = link.subject() if left.tokens else None

        def with_subject() -> list[Event]:
            with suppress(ParseError):
                step.subject = subject.to_term() if subject else None
            return [step]

        yield with_subject
        has_short_subject = subject and len(left.tokens) < _CALL
        if not (step.continues or has_short_subject or step.cue is Cue.MISTAKE):
            tokens = min(left.tokens, right.tokens, key=len)
            if len(tokens) >= _NAME:
                tokens = left.tokens + right.tokens if step.cue in (Cue.ASSUMES, Cue.CASE) else []
            yield obscured(tokens, right.formula, link.names, "may define or constrain")
        # The chain goes on from its last side that could be read.
        self._left, self._skipped = (left, True) if subject else (right, False)


def _with_readings(step: Step, link: Link) -> Step:
    names = link.names
    try:
        step.reading, step.other_readings = link.likeliest(), link.others
        meanings = [names.find_binding(node.name.full_key) for node in link.context.function_of]
        step.varying = tuple(
            [names.symbol_table.resolve_symbol(meaning) for meaning in meanings if meaning]
        )
    except ParseError as error:
        step.unread = str(error)
    names.unifier.commit_changes()
    return step


def obscured(tokens: list[Token], formula: Formula, names: NameResolver, verb: str) -> Pending:
    """Mark the symbols of a formula that could not be used."""
    symbols = names.symbol_table
    visible = tokens if len(tokens) > _CALL else list_root_tokens(tokens, BRACES)
    letters = {(token.letter.base, token.letter.accent) for token in visible if token.letter}

    def events() -> Iterator[Event]:
        for key in symbols.list_keys(letters):
            if meanings := symbols.get_bindings(key):
                meaning = symbols.find_binding(key, formula.number) or meanings[0]
                line = formula.place.line_label
                why = f"{line} {verb} {meaning.name.latex}, and was not understood"
                yield Obscure(symbols.resolve_symbol(meaning), why)

    return events


def _relation(sign: str, cue: Cue, is_name: bool) -> Relation:
    if sign in _RELATIONS:
        return Relation.DEFINES if sign == r"\equiv" and is_name else _RELATIONS[sign]
    is_stated = sign in (r"\leftarrow", r"\sim", r"\ne")
    return (
        Relation.STATES
        if is_stated or cue in (Cue.ASSUMES, Cue.CASE, Cue.DEFINES)
        else Relation.OTHER
    )


def _is_aside(formula: Formula, statement: Statement) -> bool:
    """A definition after "where" inside a display is read first."""
    if statement is formula.statements[0] or len(statement.sides[0]) >= _NAME:
        return False
    return bool(re.search(r"\b(?:where|with)\b", statement.words))


def _is_remark(statement: Statement, names: NameResolver) -> bool:
    """A range such as i = 1, ..., n, a bound such as λ > 0, or a declaration."""
    signs, (left, right, *_), survey = statement.signs, statement.sides, names.facts
    if signs[0] in MEMBERSHIPS or signs[0] == r"\sim":
        return True
    if not left:
        return False
    if ORDERS.issuperset(signs):
        return all(len(side) < _BOUND for side in statement.sides)
    if len(left) == 1 and list_texts(right[1:2]) == [r"\dots"] and right[0].text.isdigit():
        return True
    if not (statement.is_equation and len(signs) == 1 and survey.is_count(right)):
        return False
    text = format_tokens(left)
    counts = text in survey.index_letters or text in survey.sizes or text in "mnt"
    return counts and NameKey(text) not in survey.variables


def _constrains(remark: Statement, names: NameResolver) -> bool:
    subject = format_tokens(remark.sides[0])
    is_known = names.is_index(subject) or subject in names.facts.fixed
    return remark.signs[0] in ("=", r"\perp") and not is_known


def _is_criterion(formula: Formula, statement: Statement) -> bool:
    """The v = 0 of "with equality only if v = 0" is not in force afterwards."""
    if len(statement.sides[0]) != 1 or list(map(list_texts, statement.sides[1:])) != [["0"]]:
        return False
    words = statement.words or formula.sentence.partition(f"⟦{formula.number}⟧")[0]
    return bool(english.ONLY_IF.search(words))


def _cue_within(formula: Formula, statement: Statement) -> Cue:
    """Words inside a display, and arrows between its equations, are cues too."""
    if formula.cue is Cue.MISTAKE or not statement.lead:
        return formula.cue
    arrow = Cue.CONCLUDES if statement.is_preceded_by(r"\implies") else None
    return last_cue(statement.words.lower() + " ") or arrow or formula.cue


def _cases(formula: Formula, statement: Statement) -> list[Case]:
    """Conditions i = j or i ≠ j in the same row."""
    return [
        Case(other.sides[0][0].text, other.sides[1][0].text, other.signs == ["="])
        for other in formula.statements
        if other is not statement
        and other.row == statement.row
        and other.signs in (["="], [r"\ne"])
        and len(other.sides[0]) == len(other.sides[1]) == 1
    ]


def _is_numbered(tokens: list[Token], names: NameResolver) -> bool:
    numbered = names.facts.habits.numbered
    if not numbered or "^" not in list_texts(tokens):
        return False
    return any(token.letter and token.letter.base in numbered for token in tokens)


def _rounding(tokens: list[Token]) -> float:
    decimals = [text for text in list_texts(tokens) if "." in text and _ROUNDED.fullmatch(text)]
    return sum(0.9 * 10.0 ** -len(t.partition(".")[2]) / float(Fraction(t) or 1) for t in decimals)


def _has_constant(link: Link) -> bool:
    """Whether a side has a word for a constant, or ends in a C that is nothing else."""
    names, sides = link.names, [side.tokens for side in link.sides]
    words = {token.letter.base.lower() for side in sides for token in side if token.letter}
    if not words.isdisjoint(english.CONSTANT):
        return True
    if ["+", "C"] not in [list_texts(side[-2:]) for side in sides]:
        return False
    c = names.find_binding(NameKey("C"))
    return c is not None and not (
        c.is_declared or c.rows.is_above_one or NameKey("C") in names.facts.variables
    )
