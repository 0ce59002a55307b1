"""The names that are not symbols: indices, sizes, π, I, vectors of zeros and ones, δ_ij and e_i."""

from derivations.frontend.elaborator.name_resolution import NameResolver
from derivations.frontend.elaborator.pending_terms import PendingTerm, build_pending
from derivations.frontend.elaborator.symbol_table import Binding
from derivations.frontend.elaborator.unification import (
    UNIT,
    Evidence,
    SizeMetavariable,
    create_metavariable,
)
from derivations.frontend.latex.syntax_tree import NameKey, ScriptedName
from derivations.frontend.prose.declarations import size_of
from derivations.terms.builders import build_length
from derivations.terms.constants import (
    PI,
    build_identity,
    build_ones,
    build_unit_vector,
    build_zero,
)
from derivations.terms.operators import Operator


def resolve_constant(name: ScriptedName, resolver: NameResolver) -> PendingTerm | None:
    """Return the constant that `name` denotes, or None if it is a symbol."""
    key = name.full_key
    if key.is_plain and (scalar := _resolve_scalar(key, resolver)):
        return scalar
    binding = None if key.base in ("0", "1") else resolver.find_binding(key)
    constant_kind = binding.constant_kind if binding else ""
    if constant_kind == "identity" or (key.base == "I" and _is_identity(name, resolver)):
        return _build_identity(name, resolver, binding)
    if constant_kind == "ones" or key.base in ("0", "1"):
        return _build_filled(name, resolver, binding)
    if key.base == r"\delta" and len(name.sub) == 2 and key not in resolver.facts.variables:
        return _build_delta(name.sub, resolver)
    if key.base == "e" and len(name.sub) == 1 and resolver.facts.says("basis"):
        return _build_basis_vector(name.sub[0], resolver)
    return None


def _resolve_scalar(key: NameKey, resolver: NameResolver) -> PendingTerm | None:
    letter, facts = key.base, resolver.facts
    if letter in resolver.bound_indices and letter not in resolver.index_sets:
        return resolver.resolve_index(letter)[0]
    if key in facts.variables:
        return None
    if letter in resolver.free_indices:
        return resolver.resolve_index(letter)[0]
    if letter in facts.sizes and key not in facts.large:
        dimension = resolver.resolve_size(letter)
        return PendingTerm(
            UNIT, UNIT, lambda: build_length(resolver.unifier.resolve_dimension(dimension))
        )
    return PendingTerm.from_scalar(PI) if letter == r"\pi" else None


def _list_dimensions(name: ScriptedName, resolver: NameResolver) -> list[SizeMetavariable]:
    """Return the dimensions in the subscript of `name`. An index or a small number gives none."""
    facts = resolver.facts
    scripts = name.sub if len(name.sub) > 1 else name.sub_latex.replace(" ", "").split(r"\times")
    labels = (facts.index_letters | {"0", "1", "2"}) - facts.sizes
    return [
        resolver.resolve_size(size) if size and str(size) not in labels else create_metavariable()
        for size in map(size_of, filter(None, scripts))
    ]


def _is_identity(name: ScriptedName, resolver: NameResolver) -> bool:
    key, facts = name.full_key, resolver.facts
    if key.accent or key.sup or len(name.sub) > 1 or any(map(resolver.is_index, name.sub)):
        return False
    return bool(facts.large or key.font) and key not in facts.variables


def _build_identity(
    name: ScriptedName, resolver: NameResolver, binding: Binding | None
) -> PendingTerm:
    dimension = create_metavariable()
    if stated := _list_dimensions(name, resolver):
        dimension = stated[0]
    elif binding and binding.is_declared and name.key.base != "I":
        dimension = binding.rows
    return PendingTerm(
        dimension, dimension, lambda: build_identity(resolver.unifier.resolve_dimension(dimension))
    )


def _build_filled(
    name: ScriptedName, resolver: NameResolver, binding: Binding | None
) -> PendingTerm:
    """Return zeros, of any shape by default, or ones, which are a column by default."""
    if name.key.base == "0":
        build_constant, defaults = build_zero, [SizeMetavariable(), SizeMetavariable()]
    else:
        build_constant, defaults = (
            build_ones,
            [binding.rows if binding else SizeMetavariable(Evidence.LIKELY), UNIT],
        )
    stated = _list_dimensions(name, resolver)
    rows, columns, *_ = stated + defaults[len(stated) :]
    return PendingTerm(
        rows, columns, lambda: build_constant(resolver.unifier.resolve_shape((rows, columns)))
    )


def _build_delta(scripts: tuple[str, ...], resolver: NameResolver) -> PendingTerm | None:
    if not all(resolver.is_index(script) or script in "abpqrsmn" for script in scripts):
        return None
    (i, i_range), (j, j_range) = map(resolver.resolve_index, scripts)
    if i_range and j_range:
        resolver.unifier.unify_dimensions(i_range, j_range)
    return build_pending(Operator.DELTA, i, j)


def _build_basis_vector(script: str, resolver: NameResolver) -> PendingTerm | None:
    if not (resolver.is_index(script) or script.isdigit()):
        return None
    subscript, index_range = resolver.resolve_index(script)
    length, resolve_dimension = (
        index_range or create_metavariable(),
        resolver.unifier.resolve_dimension,
    )
    return PendingTerm(
        length, UNIT, lambda i: build_unit_vector(i, resolve_dimension(length)), (subscript,)
    )
