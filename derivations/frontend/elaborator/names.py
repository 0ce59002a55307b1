"""What a written name denotes: a constant, a symbol, an entry, or a member of a family."""

import re

from derivations.frontend.elaborator.constants import resolve_constant
from derivations.frontend.elaborator.name_resolution import NameResolver
from derivations.frontend.elaborator.pending_terms import PendingTerm
from derivations.frontend.elaborator.subscripts import build_entry, build_member, classify_scripts
from derivations.frontend.errors import ParseError
from derivations.frontend.latex.syntax_tree import NameKey, ScriptedName
from derivations.frontend.surveying.survey import Survey
from derivations.frontend.surveying.usage import kind_key
from derivations.terms.symbols import SymbolName


def resolve_name(name: ScriptedName, resolver: NameResolver) -> PendingTerm:
    if constant := resolve_constant(name, resolver):
        return constant
    usage_key, letter = kind_key(name), name.latex
    if letter in resolver.index_sets and name.full_key == name.key:  # The x of a sum over x ∈ D.
        key = name.key, resolver.index_sets[letter]
        return build_member(
            resolver.resolve_binding(key, usage_key, name.symbol_name, 1), (letter,), resolver
        )
    upper, sub = classify_scripts(name, resolver)
    bare = name.remove_scripts(bool(upper), bool(sub))
    if resolver.bound_indices and not resolver.bound_indices.keys().isdisjoint(_split_labels(bare)):
        raise ParseError(f"the index of {name.spelling} is not a plain letter")
    if upper or sub:
        return _resolve_indexed(bare, usage_key, upper, sub, resolver)
    return resolver.symbol_table.to_pending(
        resolver.resolve_binding(name.full_key, usage_key, name.symbol_name)
    )


def _split_labels(name: ScriptedName) -> list[str]:
    scripts = f"{name.sub_latex} {name.upper}{name.sup_latex}"
    return [*name.sub, *re.split(r"[-+,\[\]\s]+", scripts)]


def build_template(name: SymbolName, upper: tuple[str, ...], sub: tuple[str, ...]) -> str:
    """Return the `Symbol.template` of `name` for the indices `upper` and `sub`; it may be empty."""
    if (upper and sub) or (name.superscript if upper else name.subscript):
        return ""
    return name.latex + ("^{(#)}" if upper else "_{#}")


def _resolve_indexed(
    bare: ScriptedName,
    usage_key: NameKey,
    upper: tuple[str, ...],
    sub: tuple[str, ...],
    resolver: NameResolver,
) -> PendingTerm:
    """Return the entry or member that `bare` denotes with the indices `upper` and `sub`."""
    facts, key, name, scripts = resolver.facts, bare.full_key, bare.symbol_name, upper + sub
    template, count = build_template(name, upper, sub), len(scripts)
    sets = [resolver.index_sets[script] for script in scripts if script in resolver.index_sets]
    can_be_entry = not sets and usage_key not in facts.large and (key.font != "bold" or count == 2)
    if can_be_entry and not (upper and sub) and (array_key := facts.whole_of(key, count)):
        family = resolver.find_binding((key, count))
        if not (family and family.is_declared):
            array = resolver.resolve_binding(
                array_key, array_key, _derive_array_name(name, array_key), 0, template
            )
            return build_entry(resolver.symbol_table.to_pending(array), scripts, resolver)
    if can_be_entry and count == 2 and (vector_key := _find_vector_family(key, bool(upper), facts)):
        family_key = vector_key._replace(sub=""), 1
        family = resolver.resolve_binding(
            family_key, vector_key, _derive_array_name(name, vector_key), 1
        )
        return build_entry(build_member(family, scripts[:1], resolver), scripts[1:], resolver)
    return build_member(
        resolver.resolve_binding((key, count, *sets), usage_key, name, count, template),
        scripts,
        resolver,
    )


def _find_vector_family(key: NameKey, has_upper_index: bool, facts: Survey) -> NameKey | None:
    """x_ij may be entry j of a vector x_i. Return the usage key of that vector, or None."""
    marks = ("^", "#") if has_upper_index else ("#", "^")
    candidates = (
        key._replace(font=font, sub=mark) for mark in marks for font in (key.font, "bold")
    )
    return next(
        (other for other in candidates if facts.is_large(other) and not other.is_capital), None
    )


def _derive_array_name(entry_name: SymbolName, array_key: NameKey) -> SymbolName:
    """Return the name of the array `array_key`, which first occurs as its entry `entry_name`."""
    base, font, accent, *_ = array_key
    if (entry_name.base, entry_name.font) == (base, font):
        return entry_name
    latex = rf"\boldsymbol{{{base}}}" if font == "bold" else base
    if accent in ("hat", "bar"):
        return SymbolName(rf"\{accent}{{{latex}}}", base, font, (accent,))
    return SymbolName(latex, base, font)
