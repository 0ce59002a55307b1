"""Elaboration of the author's own functions, and of Gaussian densities."""

from collections.abc import Hashable

from derivations.frontend.elaborator.context import ElaborationContext
from derivations.frontend.elaborator.expressions import apply_named_operator
from derivations.frontend.elaborator.name_resolution import NameResolver
from derivations.frontend.elaborator.names import resolve_name
from derivations.frontend.elaborator.pending_terms import PendingTerm
from derivations.frontend.elaborator.subscripts import build_entry
from derivations.frontend.elaborator.symbol_table import Binding, BindingKey
from derivations.frontend.errors import ParseError
from derivations.frontend.latex.syntax_tree import (
    NameKey,
    ScriptedName,
    SyntaxNode,
    list_names,
    list_nodes,
)
from derivations.frontend.surveying.usage import kind_key
from derivations.terms.applications import Call
from derivations.terms.operators import Operator

_DENSITY_LETTERS = ("p", "P", "q", "Pr", r"\pi")
#: The functions that are written without their arguments even in later sections.
_OBJECTIVE_LETTERS = ("L", "J", "P", r"\ell")
_MAX_SIGNATURE_COUNT = 9


def _build_function_key(
    name: ScriptedName, arguments: tuple[SyntaxNode, ...], resolver: NameResolver
) -> BindingKey:
    """p(x | μ) and p(μ | x) are different functions; f(x) and f(y) are the same."""
    key = name.full_key
    if indices := _list_function_indices(name, resolver):  # J_i(w) is not J(w).
        key = key._replace(sub="#" * len(indices))
    if key.base not in _DENSITY_LETTERS and not (arguments and arguments[0].kind == "opaque"):
        return "function", key
    is_at_value = len(arguments) == 1 and arguments[0].kind not in ("name", "opaque")
    if is_at_value and (latest := _find_latest_function(name, resolver)):
        return latest[0]
    return "function", key, tuple(map(_build_argument_key, arguments))


def _build_argument_key(argument: SyntaxNode) -> Hashable:
    """Return the names in `argument` without the accents and indices that vary between uses."""
    if argument.kind == "opaque":
        return argument.parts
    return tuple(
        NameKey(
            n.key.base, sub="#" if n.upper or any(s.isalpha() for s in n.sub) else "".join(n.sub)
        )
        for n in list_names(argument)
    )


def _list_function_indices(name: ScriptedName, resolver: NameResolver) -> tuple[str, ...]:
    return name.sub if all(s in resolver.bound_indices or s in "ijn" for s in name.sub) else ()


def _find_latest_function(
    name: ScriptedName, resolver: NameResolver
) -> tuple[BindingKey, Binding] | None:
    """Return the function that a bare `name` denotes, if its latest definition is as a function."""
    letter, now = name.full_key, resolver.formula_number
    if resolver.facts.functions.get(letter, now + 1) > now:
        return None
    keys = [_build_function_key(name, (), resolver)]
    if letter.base in _DENSITY_LETTERS:
        keys = resolver.symbol_table.list_keys({(letter.base, letter.accent)})
        keys = [key for key in keys if key[:2] == ("function", letter)]
    defined = [
        (key, binding)
        for key in reversed(keys)
        if (binding := resolver.find_binding(key))
        and binding.signatures
        and binding.signatures[0][0] <= now
    ]
    if not defined:
        return None
    key, function = max(defined, key=lambda item: item[1].signatures[-1][0])
    if variable := resolver.find_binding(letter):
        is_distinct = (
            variable.is_declared and variable.rows.is_above_one and not function.rows.is_above_one
        )
        if is_distinct or variable.first_formula > function.signatures[-1][0]:
            return None
    return key, function


def insert_implicit_arguments(node: SyntaxNode, resolver: NameResolver) -> SyntaxNode:
    """If `node` is a bare function name, return its call on its latest parameters."""
    if node.kind == "name" and (latest := _find_latest_function(node.name, resolver)):
        signatures = reversed(latest[1].signatures)
        parameters = next(args for number, args in signatures if number <= resolver.formula_number)
        return SyntaxNode("call", parameters, name=node.name)
    return node


def resolve_function(call: SyntaxNode, resolver: NameResolver) -> Binding:
    """Return the binding of the function of `call`."""
    name = call.name
    bare = name.remove_scripts(sub=bool(_list_function_indices(name, resolver)))
    symbol_name = bare.symbol_name
    events = [" ".join(arg.parts) for arg in call.args if arg.kind == "opaque"]
    if events and not name.sub:  # P(t = 1 | z) and P(t = 0 | z) must print differently.
        symbol_name = bare._replace(sub_latex=f"[{', '.join(events)}]").symbol_name
    usage_key = kind_key(name)._replace(sup="()")
    return resolver.resolve_binding(
        _build_function_key(name, call.args, resolver), usage_key, symbol_name
    )


def record_signature(context: ElaborationContext, call: SyntaxNode) -> None:
    """Record the parameters of `call`, a left side such as f(x, y), on its function."""
    function, unifier = resolve_function(call, context.resolver), context.unifier

    def is_parameter(name: ScriptedName) -> bool:  # After f(x), f(x*) is a value of it.
        return not (function.signatures and (name.key.accent or name.key.sup or name.sub))

    if all(
        arg.kind == "opaque" or (arg.kind == "name" and is_parameter(arg.name)) for arg in call.args
    ):
        unifier.save_field(function, "signatures", function.signatures)
        signature = context.resolver.formula_number, call.args
        function.signatures = (*function.signatures, signature)[-_MAX_SIGNATURE_COUNT:]
        if not function.parameters:
            parameters = tuple(_elaborate_arguments(context, call))
            unifier.save_field(function, "parameters", function.parameters)
            function.parameters = parameters


def _elaborate_arguments(context: ElaborationContext, call: SyntaxNode) -> list[PendingTerm]:
    """Return the arguments of `call`, then the indices in its name and its unparsed arguments."""
    resolver = context.resolver
    arguments = [context.elaborate_node(arg) for arg in call.args if arg.kind != "opaque"]
    words = (part for arg in call.args if arg.kind == "opaque" for part in arg.parts)
    letters = dict.fromkeys(
        (*_list_function_indices(call.name, resolver), *filter(resolver.is_index, words))
    )
    return arguments + [resolver.resolve_index(letter)[0] for letter in letters]


def elaborate_name(context: ElaborationContext, node: SyntaxNode) -> PendingTerm:
    """A bare function name stands for its call; any other name is resolved."""
    resolver, key = context.resolver, node.name.full_key
    if key in context.facts.functions and (latest := _find_latest_function(node.name, resolver)):
        is_overloaded = key.base in context.facts.sizes or key.base in ("p", "q")
        if (
            latest[1].section == resolver.section and not is_overloaded
        ) or key.base in _OBJECTIVE_LETTERS:
            call = insert_implicit_arguments(node, resolver)
            if not any(node in list_nodes(argument) for argument in call.args):
                return context.elaborate_node(call)
    return resolve_name(node.name, resolver)


def elaborate_call(
    context: ElaborationContext, node: SyntaxNode, *operands: SyntaxNode
) -> PendingTerm:
    key, resolver = node.name.full_key, context.resolver
    if key.base == "N" and len(operands) == 3 and key.font != "bold":
        return context.apply_operator(Operator.GAUSSIAN, *map(context.elaborate_node, operands))
    is_undefined_sigma = (
        key.base == r"\sigma" and len(operands) == 1 and key not in context.facts.functions
    )
    if is_undefined_sigma and context.facts.says("sigmoid"):
        return apply_named_operator(context, "sigmoid", operands[0])
    if key.base in ("O", "o", "N"):
        raise ParseError("orders of magnitude and distributions are not checked")
    if vector_call := _find_vector_call(node, resolver):
        return build_entry(context.elaborate_node(vector_call), node.name.sub, resolver)
    function, arguments = resolve_function(node, resolver), _elaborate_arguments(context, node)
    shape, parameters = function.shape, function.parameters
    is_scalar_function = (
        not any(p.is_array for p in parameters[:1]) and not function.rows.is_above_one
    )
    is_known = parameters or key.base == r"\sigma"
    if is_scalar_function and is_known and len(arguments) == 1 and arguments[0].is_array:
        shape = arguments[0].shape  # It is applied to each entry.
        for parameter in parameters:
            context.require_scalar(parameter)
    elif len(arguments) == len(parameters):
        for parameter, argument in zip(parameters, arguments, strict=True):
            context.unify_shapes(parameter, argument)
    args = resolver.symbol_table.to_pending(function), *arguments
    return PendingTerm(
        *shape, lambda *terms: Call(context.unifier.resolve_shape(shape), *terms), args
    )


def _find_vector_call(call: SyntaxNode, resolver: NameResolver) -> SyntaxNode | None:
    """Return f(x) if `call` is f_i(x), f is defined as a vector, and f_i is not defined."""
    if (
        not _list_function_indices(call.name, resolver)
        or resolve_function(call, resolver).signatures
    ):
        return None
    name = call.name.remove_scripts(sub=True)
    function = resolver.find_binding(_build_function_key(name, call.args, resolver))
    return (
        call._replace(name=name)
        if function and function.signatures and function.rows.is_above_one
        else None
    )
