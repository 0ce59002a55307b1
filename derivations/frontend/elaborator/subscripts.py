"""Which scripts of a name are indices, and the entries and members that they select."""

from derivations.frontend.elaborator.name_resolution import NameResolver
from derivations.frontend.elaborator.pending_terms import PendingTerm, build_pending
from derivations.frontend.elaborator.symbol_table import Binding
from derivations.frontend.elaborator.unification import UNIT, Evidence, SizeMetavariable
from derivations.frontend.errors import ParseError
from derivations.frontend.latex.syntax_tree import ScriptedName
from derivations.frontend.surveying.usage import kind_key
from derivations.terms.operators import Operator


def classify_scripts(
    name: ScriptedName, resolver: NameResolver
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the superscript and the subscripts of `name` that are indices rather than labels."""
    facts, sub = resolver.facts, name.sub
    if not (sub or name.upper):
        return (), ()
    is_indexed = name.key in facts.indexed or not resolver.bound_indices.keys().isdisjoint(
        name.scripts
    )
    upper = (name.upper,) if is_indexed and resolver.is_index(name.upper) else ()
    if not sub or (name.full_key in facts.declared and not is_indexed):
        return upper, ()
    if all(script.isdigit() for script in sub):
        return upper, _list_numeric_indices(name, resolver, is_member=bool(upper))
    is_pair = len(sub) == 2 and all(len(s) == 1 and s.islower() and s not in "xyzuv" for s in sub)
    is_entry = is_pair and facts.whole_of(name.key, 2)
    are_indices = is_entry or all(resolver.is_index(script) or script.isdigit() for script in sub)
    return upper, sub if is_indexed and are_indices else ()


def _list_numeric_indices(
    name: ScriptedName, resolver: NameResolver, is_member: bool
) -> tuple[str, ...]:
    """x_1 is an entry of x, unless it is a vector itself or there is an x_0."""
    facts, key, scripts = resolver.facts, name.key, _split_digits(name.sub)
    if (
        name.full_key in facts.declared
        or kind_key(name) in facts.large
        or key._replace(sub="0") in facts.names
    ):
        return ()
    array_key = facts.whole_of(key, len(scripts)) if key.font != "bold" or scripts[1:] else None
    array = resolver.find_binding(array_key) if array_key else None
    return scripts if is_member or (array and array.rows.is_above_one) else ()


def _split_digits(scripts: tuple[str, ...]) -> tuple[str, ...]:
    """The 12 of A_{12} is two subscripts."""
    is_pair = len(scripts) == 1 and len(scripts[0]) == 2 and scripts[0].isdigit()
    return tuple(scripts[0]) if is_pair else scripts


def build_member(family: Binding, scripts: tuple[str, ...], resolver: NameResolver) -> PendingTerm:
    indices = _resolve_subscripts(scripts, family.family, resolver)
    return build_pending(Operator.MEMBER, resolver.symbol_table.to_pending(family), *indices)


def build_entry(
    array: PendingTerm, scripts: tuple[str, ...], resolver: NameResolver
) -> PendingTerm:
    """Return the entry of `array` at `scripts`. One subscript makes `array` a vector."""
    scripts = _split_digits(scripts) if array.columns.is_above_one else scripts
    if not scripts:
        raise ParseError("a subscript is empty")
    if len(scripts) > 2:
        raise ParseError("arrays with three indices are not checked")
    dimensions: tuple[SizeMetavariable, ...] = array.shape
    if len(scripts) == 1:
        if not array.rows.is_one:
            resolver.unifier.unify_dimensions(array.columns, UNIT)
        dimensions = (array.columns if array.rows.is_one else array.rows,)
    return build_pending(Operator.ENTRY, array, *_resolve_subscripts(scripts, dimensions, resolver))


def _resolve_subscripts(
    scripts: tuple[str, ...], dimensions: tuple[SizeMetavariable, ...], resolver: NameResolver
) -> list[PendingTerm]:
    """Return each of `scripts` as a number, or an index that ranges over its dimension."""
    subscripts = []
    for script, dimension in zip(scripts, dimensions, strict=True):
        is_number = script.isdigit() and 0 < int(script) < 9
        if not (
            is_number or script in resolver.bound_indices or (len(script) == 1 and script.isalpha())
        ):
            raise ParseError(f"the subscript {script} is not a plain index")
        subscript, index_range = resolver.resolve_index(script)
        resolver.unifier.add_evidence(Evidence.CERTAIN, dimension)
        if index_range:
            resolver.unifier.unify_dimensions(index_range, dimension)
        subscripts.append(subscript)
    return subscripts
