"""Bind a symbol with the shape that a declaration states or implies."""

from derivations.frontend.elaborator.name_resolution import NameResolver
from derivations.frontend.elaborator.names import build_template
from derivations.frontend.elaborator.subscripts import classify_scripts
from derivations.frontend.elaborator.symbol_table import Binding, BindingKey
from derivations.frontend.elaborator.unification import (
    PENDING_DIMENSIONS,
    UNIT,
    Evidence,
    PendingShape,
    SizeMetavariable,
    create_metavariable,
    multiply_dimensions,
)
from derivations.frontend.prose.declarations import Declaration
from derivations.frontend.surveying.survey import Survey
from derivations.frontend.surveying.usage import kind_key
from derivations.logic.properties import SQUARE_PROPERTIES, Property

_SQUARE_ATTRIBUTES = frozenset({"square", *SQUARE_PROPERTIES})
_MATRIX_ATTRIBUTES = _SQUARE_ATTRIBUTES | {
    "matrix", Property.DIAGONAL, Property.ORTHONORMAL_COLUMNS, Property.ORTHONORMAL_ROWS,
    Property.FULL_COLUMN_RANK, Property.FULL_ROW_RANK,
}  # fmt: skip

#: The letters that can name each constant permanently, unlike Q in "take Q to be the identity".
CONSTANT_LETTERS = frozendict(ones=(*"eEJjiIlu", r"\iota", r"\ell"), identity=("I", "E", "Id"))


def apply_declaration(
    declaration: Declaration, resolver: NameResolver
) -> tuple[Binding | None, bool]:
    """Return the binding of the subject of `declaration`, if any, and whether it is redeclared."""
    if not _is_symbol_declaration(declaration, resolver.facts):
        return None, False
    name, attributes = declaration.subject, declaration.attributes
    upper, sub = classify_scripts(name, resolver)
    if declaration.last:  # The script of x_1, ..., x_N is an index, whatever its letter.
        upper, sub = ((name.upper,), ()) if name.upper else ((), name.sub)
    bare, index_count = name.remove_scripts(bool(upper), bool(sub)), len(upper + sub)
    shape = _build_shape(declaration, resolver)
    can_be_scalar = (shape is None or shape[0].is_one) and kind_key(
        name
    ) not in resolver.facts.large
    if (
        index_count
        and can_be_scalar
        and (array_key := resolver.facts.whole_of(bare.full_key, index_count))
    ):
        describes_array = "entries" not in attributes and not attributes & _MATRIX_ATTRIBUTES
        return resolver.find_binding(array_key) if describes_array else None, False
    key: BindingKey = (bare.full_key, index_count) if index_count else bare.full_key
    binding = previous = resolver.find_binding(key)
    if not (shape or attributes or declaration.bounds or declaration.denied):
        return previous, False
    if binding is None or not _try_unify(binding, shape, declaration, resolver):
        if shape:
            binding = resolver.create_binding(key, bare.symbol_name, shape)
        else:
            usage_key = kind_key(name._replace(sub=("i",) * len(sub)) if sub else name)
            binding = resolver.resolve_binding(key, usage_key, bare.symbol_name)
        binding.family = tuple([create_metavariable() for _ in range(index_count)])
        binding.template = build_template(bare.symbol_name, upper, sub) if index_count else ""
        _try_unify(binding, shape, declaration, resolver)
    resolver.unifier.commit_changes()
    is_redeclared = previous is binding and declaration.sizes is not None and binding.is_declared
    has_sizes = declaration.sizes is not None and None not in declaration.sizes
    binding.is_declared |= has_sizes or (shape is not None and PENDING_DIMENSIONS.is_scalar(shape))
    binding.constant_kind = _get_constant_kind(declaration) or binding.constant_kind
    binding.section = resolver.section
    binding.last_formula = resolver.formula_number if shape else binding.last_formula
    return binding, is_redeclared


def _is_symbol_declaration(declaration: Declaration, facts: Survey) -> bool:
    """Return False if `declaration` is about a size, a constant or a function."""
    key = declaration.subject.full_key
    if declaration.subject.latex in facts.sizes and key.is_plain and key not in facts.variables:
        return False
    has_shape = declaration.sizes or declaration.attributes & _MATRIX_ATTRIBUTES
    return key.base not in ("0", "1") and (key not in facts.functions or bool(has_shape))


def _try_unify(
    binding: Binding, shape: PendingShape | None, declaration: Declaration, resolver: NameResolver
) -> bool:
    """Unify `binding` with `shape` and the member count of `declaration`, or change nothing."""
    unifier = resolver.unifier
    checkpoint, conflict_count = unifier.checkpoint, unifier.conflict_count
    if shape:
        unifier.unify_shapes(binding.shape, shape)
    if declaration.last and declaration.last != "?" and binding.family:
        unifier.unify_dimensions(binding.family[0], resolver.resolve_size(declaration.last))
    if has_conflict := unifier.conflict_count != conflict_count:
        unifier.restore_checkpoint(checkpoint)
    return not has_conflict


def _get_constant_kind(declaration: Declaration) -> str:
    for kind, letters in CONSTANT_LETTERS.items():
        if kind in declaration.attributes and declaration.subject.key.base in letters:
            return "" if declaration.defined else kind
    return ""


def _build_shape(declaration: Declaration, resolver: NameResolver) -> PendingShape | None:
    if declaration.sizes is None:
        return (
            None
            if declaration.defined
            else _infer_shape_from_attributes(declaration, resolver.facts)
        )
    first, *others = [
        create_metavariable()
        if sizes is None
        else multiply_dimensions(*map(resolver.resolve_size, sizes))
        for sizes in declaration.sizes
    ]
    if others:
        return first, others[0]
    return (UNIT, first) if "row" in declaration.attributes else (first, UNIT)


def _infer_shape_from_attributes(declaration: Declaration, facts: Survey) -> PendingShape | None:
    attributes, key = declaration.attributes, declaration.subject.key
    can_be_matrix = key.is_capital and "vector" not in attributes
    if attributes & _MATRIX_ATTRIBUTES or (
        can_be_matrix and attributes & {"orthogonal", "identity"}
    ):
        rows = SizeMetavariable(Evidence.CERTAIN if "matrix" in attributes else Evidence.LIKELY)
        is_square = attributes & {*_SQUARE_ATTRIBUTES, "covariance", "hessian", "identity"}
        return rows, rows if is_square else SizeMetavariable(Evidence.LIKELY)
    if "row" in attributes:
        return UNIT, create_metavariable()
    if "vector" in attributes:
        return SizeMetavariable(Evidence.LIKELY), UNIT
    can_be_scalar = key.font != "bold" and kind_key(declaration.subject) not in facts.large
    is_number = attributes & {"real", "positive"} or declaration.has_numeric_bound
    return (UNIT, UNIT) if "scalar" in attributes or (can_be_scalar and is_number) else None
