"""The symbols and indices that are in scope in one formula."""

from dataclasses import dataclass, field
from typing import NamedTuple

from derivations.frontend.elaborator.pending_terms import PendingTerm
from derivations.frontend.elaborator.symbol_table import Binding, BindingKey, SymbolTable
from derivations.frontend.elaborator.unification import (
    UNIT,
    Evidence,
    PendingShape,
    SizeMetavariable,
    create_metavariable,
)
from derivations.frontend.latex.syntax_tree import NameKey
from derivations.frontend.surveying.survey import Survey
from derivations.frontend.surveying.usage import Usage
from derivations.terms.indices import Index
from derivations.terms.sizes import Size
from derivations.terms.symbols import SymbolName
from derivations.terms.term import Number

#: For how many formulas after its latest use an undeclared binding is assumed to be current.
_RECENT_FORMULA_COUNT = 12


class Shadowing(NamedTuple):
    """The `keys` get new bindings, with shapes inferred from the `usage` in one step alone."""

    keys: set[BindingKey]
    usage: Usage
    #: Whether a vector is taken to be a row.
    prefers_rows: bool = False


@dataclass
class NameResolver:
    #: What the whole document shows about each name.
    facts: Survey
    symbol_table: SymbolTable
    formula_number: int
    section: int
    #: The range of each free index of the chain.
    free_indices: dict[str, SizeMetavariable] = field(default_factory=dict)
    shadowing: Shadowing | None = None

    def __post_init__(self) -> None:
        self.unifier = self.symbol_table.unifier
        self.bound_indices: dict[str, SizeMetavariable] = {}
        #: The set over which a bound letter runs, if it is not a range.
        self.index_sets: dict[str, str] = {}
        #: The bindings that have been resolved so far.
        self.used_bindings: dict[BindingKey, Binding] = {}

    def create_sibling(
        self, free_indices: dict[str, SizeMetavariable], shadowing: Shadowing | None = None
    ) -> NameResolver:
        """Return a resolver for the same formula, with `free_indices` and no used bindings."""
        return NameResolver(
            self.facts,
            self.symbol_table,
            self.formula_number,
            self.section,
            free_indices,
            shadowing,
        )

    def resolve_size(self, size: str | int) -> SizeMetavariable:
        """Return the dimension for the number or letter `size`, which the text may have fixed."""
        return create_metavariable(
            Size(self.facts.fixed.get(size, size) if isinstance(size, str) else size)
        )

    def find_binding(self, key: BindingKey) -> Binding | None:
        return self.symbol_table.find_binding(key, self.formula_number)

    def create_binding(self, key: BindingKey, name: SymbolName, shape: PendingShape) -> Binding:
        return self.symbol_table.create_binding(key, name, shape, self.formula_number, self.section)

    def is_recent(self, binding: Binding) -> bool:
        """Return whether `binding` was used recently. If not, a shape conflict may shadow it."""
        distance = _RECENT_FORMULA_COUNT * (3 if binding.is_declared else 1)
        return (
            binding.section == self.section
            and max(0, self.formula_number - distance) <= binding.last_formula
        )

    def resolve_binding(
        self,
        key: BindingKey,
        usage_key: NameKey,
        name: SymbolName,
        index_count: int = 0,
        template: str = "",
    ) -> Binding:
        """Return the binding of `key`, or create it as `name`, shaped by the use of `usage_key`."""
        shadowing, binding = self.shadowing, self.find_binding(key)
        usage = shadowing.usage if shadowing else self.facts.sections[self.section]
        is_shadowed, is_array = (
            shadowing is not None and key in shadowing.keys,
            usage_key in usage.large,
        )
        is_stale_scalar = (
            binding and is_array and binding.section != self.section and binding.is_scalar
        )
        if binding is None or is_stale_scalar or (is_shadowed and key not in self.used_bindings):
            shape = self._infer_default_shape(usage_key, usage, is_shadowed)
            if binding is None and not is_shadowed and (related := self._find_related_binding(key)):
                shape = related.shape
            binding = self.create_binding(key, name, shape)
            binding.family = tuple([create_metavariable() for _ in range(index_count)])
        if is_array and not binding.is_declared and not binding.columns.is_above_one:
            # If a transposed letter became a scalar, a false step could hold by commutativity.
            self.unifier.add_evidence(
                Evidence.CERTAIN if binding.columns.is_one else Evidence.LIKELY, binding.rows
            )
        if template and not binding.template:
            self.unifier.save_field(binding, "template", binding.template)
            binding.template = template
        self.used_bindings[key] = binding
        return binding

    def _infer_default_shape(self, key: NameKey, usage: Usage, is_shadowed: bool) -> PendingShape:
        shape = _infer_shape_from_usage(
            key, usage, bool(self.shadowing and self.shadowing.prefers_rows)
        )
        if not is_shadowed and key in self.facts.large and key not in usage.scalar:
            self.unifier.add_evidence(Evidence.LIKELY, *shape)
        if (key.accent or key.sup) and key.accent in ("", "hat") and key.sup in ("", "*"):
            if any(
                plain in usage.large or plain in usage.likely for plain in _list_plain_keys(key)
            ):
                self.unifier.add_evidence(Evidence.LIKELY, shape[0])
        return shape

    def _find_related_binding(self, key: BindingKey) -> Binding | None:
        """An estimate or an optimum has the shape of the plain symbol, and conversely."""
        if not isinstance(key, NameKey):
            return None
        if key.accent == "hat" or key.sup == "*":
            others = _list_plain_keys(key)
        else:
            others = [] if key.accent or key.sup else [key._replace(accent="hat")]
        return next(
            (b for b in map(self.find_binding, others) if b and b.section == self.section), None
        )

    def resolve_index(self, script: str) -> tuple[PendingTerm, SizeMetavariable | None]:
        """Return the index or number `script`, and its range if it is an index."""
        if script.isdigit():
            return PendingTerm.from_scalar(Number(int(script))), None
        dimension = self.bound_indices.get(script) or self.free_indices.setdefault(
            script, create_metavariable()
        )
        return PendingTerm(
            UNIT, UNIT, lambda: Index(script, self.unifier.resolve_range(dimension))
        ), dimension

    def is_index(self, script: str) -> bool:
        sizes = self.facts.sizes
        is_size = script in sizes and not (script in "ijkn" and "N" in sizes)
        return script in self.bound_indices or (script in self.facts.index_letters and not is_size)


def _infer_shape_from_usage(key: NameKey, usage: Usage, prefers_rows: bool) -> PendingShape:
    """By typographic convention a capital is a matrix, and any other array is a vector."""
    is_bold = key.font == "bold"
    if key in usage.scalar and key not in usage.large and not is_bold:
        return UNIT, UNIT
    is_likely = is_bold or key in usage.likely
    evidence = (
        Evidence.CERTAIN if key in usage.large else Evidence.LIKELY if is_likely else Evidence.NONE
    )
    length = SizeMetavariable(evidence)
    if key in usage.square:
        return length, length
    if key.is_capital:
        return length, SizeMetavariable(min(evidence, Evidence.LIKELY))
    return (UNIT, length) if prefers_rows else (length, UNIT)


def _list_plain_keys(key: NameKey) -> list[NameKey]:
    plain = key._replace(accent="", sup="")
    return [plain, plain._replace(font="bold")]
