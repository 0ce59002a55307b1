"""The readings of one relation sign: its two sides as terms, under each choice that is open."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from derivations.argument import RESHAPED, Reading, Strained
from derivations.frontend.elaborator.context import ElaborationContext
from derivations.frontend.elaborator.functions import insert_implicit_arguments, record_signature
from derivations.frontend.elaborator.name_resolution import NameResolver, Shadowing
from derivations.frontend.elaborator.pending_terms import PendingTerm, build_pending
from derivations.frontend.elaborator.rules import ELABORATION_RULES
from derivations.frontend.elaborator.symbol_table import Binding, BindingKey
from derivations.frontend.elaborator.unification import UNIT
from derivations.frontend.errors import ParseError
from derivations.frontend.events.sides import Side
from derivations.frontend.latex.choices import Choices, iter_choices
from derivations.frontend.latex.syntax_tree import SyntaxNode, list_nodes, strip_groups
from derivations.frontend.surveying.usage import Usage, kind_key
from derivations.terms.operators import Operator

_FITTING_TRIES = 13
_Drafts = tuple[PendingTerm, PendingTerm]


class Context(NamedTuple):
    """What the text has said so far that bears on how a formula is read."""

    layout: str
    symmetric: set[Binding]
    #: What a differential varies or holds fixed, and what a dropped constant is free of.
    varying: tuple[SyntaxNode, ...] = ()
    fixed: tuple[SyntaxNode, ...] = ()
    function_of: tuple[SyntaxNode, ...] = ()


class Case(NamedTuple):
    """Two indices that a row sets equal or unequal."""

    first: str
    second: str
    are_equal: bool


@dataclass
class Link:
    """Shapes are inferred in document order by `fit`; terms are built when all are known."""

    sides: tuple[Side, Side]
    names: NameResolver
    context: Context
    is_head: bool
    cases: list[Case]
    choices: Choices = field(default_factory=Choices)
    drafts: _Drafts | None = None
    #: Whether a name that this section has used took a new shape.
    renewed: bool = False

    def fit(self, first: Choices | None) -> None:
        """Keep the first reading whose shapes fit, giving old names new meanings if need be."""
        if not (stale := self._fit(first, None)):
            return
        old = {key for key, meaning in stale.items() if not self.names.is_recent(meaning)}
        head = self._head_keys(stale)
        for keys in filter(None, (head, old, old | head)):
            self._fit(None, Shadowing(keys, self._usage()))
            if self.drafts is not None:
                before = [stale[key] for key in keys - head]
                self.renewed = any(
                    m.last_formula >= 0 and m.section == self.names.section for m in before
                )
                return

    def likeliest(self) -> Reading:
        if self.drafts is not None:
            return _built(self.drafts, self.choices)
        if (reading := next(self._readings(), None)) is None:
            raise ParseError("its shapes could not be worked out")
        return reading

    def others(self) -> Iterator[Reading]:
        yield from self._readings()
        undeclared = {
            key for key, meaning in self.names.used_bindings.items() if not meaning.is_declared
        }
        if self.drafts is not None or not undeclared:
            return
        for as_rows in (False, True):
            for lhs, rhs, notes in self._readings(Shadowing(undeclared, self._usage(), as_rows)):
                notes += (RESHAPED,)
                if all(symbol.is_scalar for symbol in lhs.free_symbols | rhs.free_symbols):
                    notes += (Strained("it holds only if its symbols are all scalars"),)
                yield Reading(lhs, rhs, notes)

    def subject(self) -> PendingTerm | None:
        """The left side alone, when the right cannot be read."""
        names = self.names.create_sibling(dict(self.names.free_indices))
        try:
            calculus = ElaborationContext(
                ELABORATION_RULES, names, Choices(), self.context.layout, set()
            )
            draft = calculus.elaborate_node(self.sides[0].syntax(names.facts, Choices()))
        except ParseError:
            names.unifier.restore_checkpoint(0)
            return None
        names.unifier.commit_changes()
        return draft

    def _fit(self, first: Choices | None, renewal: Shadowing | None) -> dict[BindingKey, Binding]:
        """If no reading fits, returns the meanings that stood in the way."""
        solver = self.names.unifier
        mark, clashes = solver.checkpoint, solver.conflict_count
        met: dict[BindingKey, Binding] = {}
        errors: list[ParseError] = []
        is_read = False
        for choices in islice(iter_choices(first), _FITTING_TRIES):
            names = self.names.create_sibling(dict(self.names.free_indices), renewal)
            try:
                drafts, is_read = self._read(choices, names), True
                if solver.conflict_count == clashes:
                    self._keep(drafts, choices, names)
                    return {}
            except ParseError as error:
                errors.append(error)
            met = met or names.used_bindings
            solver.restore_checkpoint(mark)
        if not is_read:
            raise errors[0]
        self.names.used_bindings = self.names.used_bindings or met
        return met

    def _keep(self, drafts: _Drafts, choices: Choices, names: NameResolver) -> None:
        self.choices, self.drafts, self.names.used_bindings = choices, drafts, names.used_bindings
        self.names.free_indices.update(names.free_indices)
        for meaning in names.used_bindings.values():
            meaning.section, meaning.last_formula = names.section, names.formula_number
        names.unifier.commit_changes()

    def _head_keys(self, met: dict[BindingKey, Binding]) -> set[BindingKey]:
        """The key of a lone name or function on the left, unless its shape is declared."""
        head = self.sides[0].syntax(self.names.facts, Choices())
        if not self.is_head or head.kind not in ("name", "call"):
            return set()
        name, is_call = head.name.full_key, head.kind == "call"
        own = (key for key in met if key == name or (is_call and key[:2] == ("function", name)))
        return {key for key in own if not met[key].is_declared}

    def _usage(self) -> Usage:
        usage = Usage()
        for side in self.sides:
            usage.note(list_nodes(side.syntax(self.names.facts, Choices())))
        return usage

    def _readings(self, renewal: Shadowing | None = None) -> Iterator[Reading]:
        solver = self.names.unifier
        for choices in iter_choices():
            mark, free = solver.checkpoint, dict(self.names.free_indices) if self.drafts else {}
            try:
                reading = _built(
                    self._read(choices, self.names.create_sibling(free, renewal)), choices
                )
            except ParseError:
                continue
            finally:
                solver.restore_checkpoint(mark)
            yield reading

    def _read(self, choices: Choices, names: NameResolver) -> _Drafts:
        left, right = (side.syntax(names.facts, choices) for side in self.sides)
        nodes = list_nodes(left) + list_nodes(right)
        calculus = ElaborationContext(
            ELABORATION_RULES,
            names,
            choices,
            self.context.layout,
            self.context.symmetric,
        )
        calculus.has_arrays = any(_is_large(node, names) for node in nodes)
        if operands := [
            strip_groups(node.args[0]) for node in nodes if node.kind == "differential"
        ]:
            varying = self._varying([insert_implicit_arguments(node, names) for node in operands])
            calculus.varying = list(map(calculus.elaborate_node, varying))
        head = strip_groups(left)
        while head.kind == "neg" or (head.kind == "operator" and head.text == "log"):
            head = strip_groups(head.args[0])
        # What may be a definition is read from the right, which gives the name its shape.
        rhs = (
            calculus.elaborate_node(right)
            if self.is_head and head.kind in ("name", "call")
            else None
        )
        if self.is_head and head.kind == "call" and head.name.full_key in names.facts.functions:
            record_signature(calculus, head)
        lhs = calculus.elaborate_node(left)
        rhs = rhs or calculus.elaborate_node(right)
        calculus.unify_shapes(lhs, rhs)
        for case in self.cases:
            if case.first in names.free_indices and case.second in names.free_indices:
                mask = _mask(case, choices, names)
                lhs, rhs = (
                    side.map_term(lambda term, factor: factor * term, mask) for side in (lhs, rhs)
                )
        return lhs, rhs

    def _varying(self, operands: list[SyntaxNode]) -> list[SyntaxNode]:
        """The symbols whose increment is written; failing that, all that are not held fixed."""
        bare = [strip_groups(o.args[0]) if o.kind == "transpose" else o for o in operands]
        written = [node for node in bare if node.kind == "name"]
        if self.context.varying or (written and not self.context.fixed):
            return [*self.context.varying, *written]
        fixed = {node.name.full_key for node in self.context.fixed}
        nodes = (node for operand in operands for node in list_nodes(operand))
        return [node for node in nodes if node.kind == "name" and node.name.full_key not in fixed]


def _built(drafts: _Drafts, choices: Choices) -> Reading:
    return Reading(drafts[0].to_term(), drafts[1].to_term(), tuple(choices.notes.values()))


def _is_large(node: SyntaxNode, names: NameResolver) -> bool:
    if node.kind != "name":
        return node.kind == "transpose"
    return node.name.key.font == "bold" or kind_key(node.name) in names.facts.large


def _mask(case: Case, choices: Choices, names: NameResolver) -> PendingTerm:
    """1 where the case applies, and 0 elsewhere."""
    first, second, are_equal = case
    choices.notes["case"] = f"{first} {'=' if are_equal else '≠'} {second}"
    names.unifier.unify_dimensions(names.free_indices[first], names.free_indices[second])
    delta = build_pending(
        Operator.DELTA, names.resolve_index(first)[0], names.resolve_index(second)[0]
    )
    return delta if are_equal else PendingTerm(UNIT, UNIT, lambda d: 1 - d, (delta,))
