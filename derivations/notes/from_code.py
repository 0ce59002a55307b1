"""The notes of a derivation that is written in Python."""

from collections.abc import Iterator
from itertools import groupby

from derivations.argument import Argument, Assume, Break, Event, Relation, Retract, Step, Text
from derivations.diagnostics.diagnostic import Diagnostic
from derivations.logic.propositions import Constraint
from derivations.notes.blocks import Block, Heading, Inline, Paragraph, parse_inlines
from derivations.notes.builder import DisplayBuilder
from derivations.notes.declarations import build_declarations
from derivations.notes.renderers import render_markdown
from derivations.terms.applications import Call
from derivations.terms.latex_style import LatexStyle
from derivations.terms.operators import Operator
from derivations.terms.symbols import Symbol
from derivations.terms.term import SizeVariable, Term
from derivations.terms.traversal import list_free_symbols, traverse_preorder


def build_code_blocks(argument: Argument, builder: DisplayBuilder) -> Iterator[Block]:
    """Yield the prose and displays of `argument`, with each symbol declared before its use."""
    tracker = _DeclarationTracker(argument, builder.style)
    for scope in _split_scopes(argument.events):
        yield from _build_scope(scope, tracker.declare_scope(scope), builder)


def render_derivation(argument: Argument, diagnostics: dict[Step, Diagnostic]) -> str:
    """Return `argument` as Markdown, with an erratum for each failure in `diagnostics`."""
    blocks = list(build_code_blocks(argument, DisplayBuilder(diagnostics, argument.style)))
    blocks += [
        Paragraph(
            [f"The step on {step.place.line_label} is left out: {step.unread}"], "Not checked"
        )
        for step in diagnostics
        if not step.reading
    ]
    return render_markdown(argument.title, blocks)


class _DeclarationTracker:
    """Tracks the symbols and constraints that the notes have declared so far."""

    def __init__(self, argument: Argument, style: LatexStyle) -> None:
        self._style = style
        self._active_constraints: dict[Constraint, None] = {}
        #: What was last declared of each symbol, name, size constraint and notation.
        self._declared: dict[object, object] = {}
        self._defined_names = {
            event.reading.lhs
            for event in argument.events
            if isinstance(event, Step) and event.reading and event.relation is Relation.DEFINES
        }

    def declare_scope(self, scope: list[Event]) -> list[Inline]:
        """Return the sentences that declare what is new in `scope`."""
        self._active_constraints |= {
            event.hypothesis: None for event in scope if isinstance(event, Assume)
        }
        sides = _list_sides(scope)
        inlines = self._declare_symbols(_list_symbols(sides))
        if any(Operator.UNIT_VECTOR in side.operators for side in sides) and self._update_entry(
            Operator.UNIT_VECTOR
        ):
            inlines += parse_inlines(r" Write $\mathbf{e}_i$ for the standard basis vectors.")
        for constraint in (event.hypothesis for event in scope if isinstance(event, Retract)):
            # Its subject is declared again, with the constraints that it has by then.
            self._active_constraints.pop(constraint, None)
            self._declared.pop(constraint.subject, None)
            self._declared.pop(constraint, None)
        return inlines

    def _update_entry(self, key: object, value: object = True) -> bool:
        """Record `value` as declared for `key`, and return whether that is a change."""
        previous, self._declared[key] = self._declared.get(key), value
        return previous != value

    def _declare_symbols(self, symbols: list[Symbol]) -> list[Inline]:
        new_symbols, constraints = [], []
        for symbol in symbols:
            own = [c for c in self._active_constraints if c.subject is symbol]
            has_new_constraints = self._update_entry(symbol, own)
            rebinds_name = self._update_entry(symbol.latex, symbol)
            if has_new_constraints or rebinds_name:
                constraints += own
                is_estimate = symbol.name.accents[:1] == ("hat",) and not own
                if symbol not in self._defined_names and not is_estimate:
                    new_symbols.append(symbol)
        if new_symbols:
            on_sizes = (c for c in self._active_constraints if isinstance(c.subject, SizeVariable))
            constraints += filter(self._update_entry, on_sizes)
        return build_declarations(new_symbols, constraints, self._style)


def _list_sides(events: list[Event]) -> list[Term]:
    return [side for e in events if isinstance(e, Step) and e.reading for side in e.reading[:2]]


def _list_symbols(sides: list[Term]) -> list[Symbol]:
    """Return the symbols of `sides` in the order of writing, without function symbols."""
    subterms = list(traverse_preorder(*sides))
    visible = {
        *list_free_symbols(*sides),
        *(term.args[1] for term in subterms if term.operator is Operator.AT),
    }
    visible -= {term.function for term in subterms if isinstance(term, Call)}
    return [term for term in subterms if isinstance(term, Symbol) and term in visible]


def _split_scopes(events: list[Event]) -> Iterator[list[Event]]:
    """Split `events` at each break, and before a constraint on a symbol that is already in use."""
    scope: list[Event] = []
    for event in events:
        is_late = isinstance(event, Assume) and any(
            event.hypothesis.subject in side.free_symbols for side in _list_sides(scope)
        )
        if isinstance(event, Break) or is_late:
            yield scope
            scope = []
        scope.append(event)
    yield scope


def _build_scope(
    scope: list[Event], declarations: list[Inline], builder: DisplayBuilder
) -> Iterator[Block]:
    """Yield the blocks of `scope`. `declarations` start its first paragraph, or form one."""
    visible = [e for e in scope if isinstance(e, Text) or (isinstance(e, Step) and e.reading)]
    for event_type, events in groupby(visible, type):
        if event_type is Step:
            if declarations:
                yield Paragraph([*declarations, " Then"])
                declarations = []
            yield from builder.build_displays([step for step in events if isinstance(step, Step)])
            continue
        for text in (text for text in events if isinstance(text, Text)):
            if text.heading:
                yield Heading(text.text)
            elif text.text:
                inlines = parse_inlines(text.text)
                yield Paragraph([*declarations, " ", *inlines] if declarations else inlines)
                declarations = []
