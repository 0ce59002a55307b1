"""The bindings of names. A later binding shadows an earlier one, so a lookup names a formula."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from derivations.frontend.elaborator.pending_terms import PendingTerm
from derivations.frontend.elaborator.unification import PendingShape, SizeMetavariable, Unifier
from derivations.frontend.latex.syntax_tree import NameKey, SyntaxNode
from derivations.terms.symbols import Symbol, SymbolName

#: A `NameKey`, or a tuple that holds one with what distinguishes a family or a function from it.
type BindingKey = tuple[object, ...]


@dataclass(eq=False)
class Binding:
    name: SymbolName
    rows: SizeMetavariable
    columns: SizeMetavariable
    #: Distinguishes it from the other bindings with the same spelling.
    version: int
    #: The number of the formula from which it is in scope.
    first_formula: int
    #: The section and the formula of its latest use or declaration.
    section: int
    last_formula: int = -1
    family: tuple[SizeMetavariable, ...] = ()
    #: The `Symbol.template`.
    template: str = ""
    is_declared: bool = False
    #: "ones" or "identity", if the text declares it to be that constant.
    constant_kind: str = ""
    #: For a function, the formula number and the parameters of each of its definitions.
    signatures: tuple[tuple[int, tuple[SyntaxNode, ...]], ...] = ()
    parameters: tuple[PendingTerm, ...] = ()
    #: Its term, once its shape is resolved.
    symbol: Symbol | None = None

    @property
    def shape(self) -> PendingShape:
        return self.rows, self.columns

    @property
    def is_scalar(self) -> bool:
        return self.rows.is_one and self.columns.is_one


class _BindingStack:
    bindings: tuple[Binding, ...] = ()


class SymbolTable:
    """All the bindings of one document. Changes are on the trail of `unifier`."""

    def __init__(self) -> None:
        self.unifier = Unifier()
        self._stacks: dict[BindingKey, _BindingStack] = {}
        self._keys_by_letter: dict[tuple[str, str], list[BindingKey]] = {}
        self._version_counts: Counter[str] = Counter()

    @property
    def keys(self) -> Iterable[BindingKey]:
        return self._stacks.keys()

    def get_bindings(self, key: BindingKey) -> tuple[Binding, ...]:
        """Return all the bindings of `key`, oldest first."""
        return self._stacks[key].bindings if key in self._stacks else ()

    def find_binding(self, key: BindingKey, formula_number: int) -> Binding | None:
        """Return the binding of `key` that is in scope at `formula_number`, or None."""
        for binding in reversed(self.get_bindings(key)):
            if binding.first_formula <= formula_number:
                return binding
        return None

    def list_keys(self, letters: set[tuple[str, str]]) -> list[BindingKey]:
        """Return the keys whose base and accent are one of the pairs in `letters`."""
        return [key for letter in sorted(letters) for key in self._keys_by_letter.get(letter, ())]

    def create_binding(
        self,
        key: BindingKey,
        name: SymbolName,
        shape: PendingShape,
        formula_number: int,
        section: int,
    ) -> Binding:
        """Bind `key` to a new symbol from `formula_number` on."""
        if key not in self._stacks:
            letter = (
                key if isinstance(key, NameKey) else next(k for k in key if isinstance(k, NameKey))
            )
            self._keys_by_letter.setdefault((letter.base, letter.accent), []).append(key)
            self._stacks[key] = _BindingStack()
        binding = Binding(name, *shape, self._version_counts[name.latex], formula_number, section)
        self._version_counts[name.latex] += 1
        stack = self._stacks[key]
        self.unifier.save_field(stack, "bindings", stack.bindings)
        stack.bindings += (binding,)
        return binding

    def resolve_symbol(self, binding: Binding) -> Symbol:
        """Return the term for `binding`, which fixes its shape."""
        if binding.symbol is None:
            shape = self.unifier.resolve_shape(binding.shape)
            family = tuple(map(self.unifier.resolve_range, binding.family))
            self.unifier.save_field(binding, "symbol", binding.symbol)
            binding.symbol = Symbol(binding.name, shape, family, binding.version, binding.template)
        return binding.symbol

    def to_pending(self, binding: Binding) -> PendingTerm:
        return PendingTerm(*binding.shape, partial(self.resolve_symbol, binding))
