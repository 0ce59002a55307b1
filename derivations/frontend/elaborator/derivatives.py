"""Elaboration of derivatives and differentials, in each layout."""

import itertools
from collections.abc import Callable
from functools import partial

from derivations.argument import Guess
from derivations.frontend.elaborator.context import ElaborationContext
from derivations.frontend.elaborator.functions import insert_implicit_arguments, resolve_function
from derivations.frontend.elaborator.pending_terms import PendingTerm, build_pending
from derivations.frontend.errors import ParseError
from derivations.frontend.latex.syntax_tree import (
    SyntaxNode,
    evaluate_literal,
    list_nodes,
    strip_groups,
)
from derivations.terms.applications import Elementwise
from derivations.terms.builders import build_term
from derivations.terms.operators import Operator
from derivations.terms.substitution import substitute_symbols
from derivations.terms.symbols import Symbol, get_root_symbol
from derivations.terms.term import Term

#: The layouts that each convention allows, likeliest first: for gradients, and for Jacobians.
_LAYOUTS = frozendict(
    {
        "": (("denominator", "numerator"), ("numerator", "denominator")),
        "gradient shape": (("denominator",), ("numerator", "denominator")),
        "numerator": (("numerator",), ("numerator",)),
        "denominator": (("denominator",), ("denominator",)),
    }
)
#: The three usual gradients by a symmetric matrix, as functions of the one by independent entries.
_SYMMETRIC_CONVENTIONS: frozendict[str, Callable[[Term], Term]] = frozendict(
    {
        "": lambda g: g,
        "the gradient by a symmetric matrix is symmetrised": lambda g: (g + g.T) / 2,
        "entries (i, j) and (j, i) of a symmetric matrix move together": lambda g: (
            g + g.T - build_term(Operator.DIAGONAL_MATRIX, build_term(Operator.DIAGONAL, g))
        ),
    }
)
_UNSUPPORTED_VARIABLE = "a derivative by an expression is not checked"
_DEFAULT_VARIABLES = ("x", "w", "X", "W", r"\theta", r"\beta")


def elaborate_prime(
    context: ElaborationContext, node: SyntaxNode, inner: SyntaxNode
) -> PendingTerm:
    order = 1
    while inner.kind == "prime":
        inner, order = inner.args[0], order + 1
    call = insert_implicit_arguments(inner, context.resolver)
    if call.kind not in ("call", "operator") or len(call.args) != 1:
        raise ParseError("it is not clear by what the prime differentiates")
    argument = context.elaborate_node(call.args[0])
    if argument.is_array:
        if call.kind != "call" or not any(
            p.is_array for p in resolve_function(call, context.resolver).parameters
        ):
            raise ParseError("the derivative of a function of each entry is not checked")
        return context.elaborate_node(
            SyntaxNode("derivative", (call,), "nabla" if order == 1 else "hessian")
        )
    context.require_scalar(argument)

    def differentiate_call(body: Term, point: Term) -> Term:
        t = point if isinstance(point, Symbol) else Symbol("t'")
        body = body.with_args([*body.args[:-1], t])
        for _ in range(order):
            body = build_term(Operator.GRADIENT, body, t)
        return body if t is point else build_term(Operator.AT, body, t, point)

    return context.elaborate_node(call).map_term(differentiate_call, argument)


def elaborate_derivative(
    context: ElaborationContext, node: SyntaxNode, operand: SyntaxNode, *variables: SyntaxNode
) -> PendingTerm:
    operand = insert_implicit_arguments(strip_groups(operand), context.resolver)
    is_named = operand.kind in ("call", "operator", "neg")
    calls = [part for part in list_nodes(operand) if part.kind == "call"] if is_named else []
    variables = variables or (_infer_variable(context, operand, calls),)
    if node.text == "hessian":
        variables *= 2
    targets = [strip_groups(v.args[0] if v.kind == "transpose" else v) for v in variables]
    assignments: list[PendingTerm] = []
    if len(calls) == 1 and operand.kind != "neg":
        operand, assignments = _abstract_arguments(context, operand, calls[0], targets)
    result = context.elaborate_node(operand)
    for target in targets:
        body, variable = result, _elaborate_variable(context, target)
        result = _differentiate_by(context, body, variable, target)
    if variable.is_array and len(targets) == 2:
        is_mixed = node.text == "partial" and variables[0] != variables[1]
        if is_mixed and context.choices.choose_option("mixed", "", ""):
            result = build_pending(Operator.TRANSPOSE, result)
    elif variable.is_array:
        if (
            _choose_layout(
                context, node.text == "nabla", body.is_array, variables[-1].kind == "transpose"
            )
            == "numerator"
        ):
            result = build_pending(Operator.TRANSPOSE, result)
        if any(binding.shape == variable.shape for binding in context.symmetric_bindings):
            option = context.choices.choose_option("symmetric", *_SYMMETRIC_CONVENTIONS)
            result = result.map_term(list(_SYMMETRIC_CONVENTIONS.values())[option])
    return result.map_term(_substitute_arguments, *assignments) if assignments else result


def _infer_variable(
    context: ElaborationContext, operand: SyntaxNode, calls: list[SyntaxNode]
) -> SyntaxNode:
    """Return the variable of a ∇ without a subscript, from the `calls` in its `operand`."""
    candidates: list[SyntaxNode] = []
    for call in calls:
        signatures, has_only_names = (
            resolve_function(call, context.resolver).signatures,
            all(a.kind == "name" for a in call.args),
        )
        arguments = call.args if has_only_names or not signatures else signatures[-1][1]
        candidates += [argument for argument in arguments if argument.kind == "name"]
        if signatures and has_only_names and len(signatures[0][1]) == len(call.args) == 1:
            if call.args[0].name.key.accent or call.args[0].name.key.sup:  # ∇f(x*) is by x.
                candidates[-1:] = signatures[0][1]
    if len({candidate.name.spelling for candidate in candidates}) != 1:
        context.choices.notes["variable"] = Guess(
            "the variable of ∇ was guessed; write it as a subscript"
        )
        names = (node for node in list_nodes(operand) if node.kind == "name")
        candidates = candidates or [
            node for node in names if node.name.key.base in _DEFAULT_VARIABLES
        ]
    if not candidates:
        raise ParseError(
            "it is not clear by what ∇ differentiates; write the variable as a subscript"
        )
    return candidates[context.choices.choose_option("nabla", *[""] * len(candidates))]


def _abstract_arguments(
    context: ElaborationContext, operand: SyntaxNode, call: SyntaxNode, targets: list[SyntaxNode]
) -> tuple[SyntaxNode, list[PendingTerm]]:
    """∂f(ŵ)/∂w is the derivative of f(w), evaluated at ŵ.

    Return `operand` with `call` on its parameters, then each changed parameter and its value.
    """
    signatures = [
        args
        for _, args in resolve_function(call, context.resolver).signatures
        if len(args) == len(call.args)
    ]
    parameters = next(
        (args for args in reversed(signatures) if all(t in args for t in targets)), None
    )
    has_targets = all(any(t in list_nodes(argument) for argument in call.args) for t in targets)
    if parameters is None or parameters == call.args or has_targets:
        return operand, []
    pairs = [
        (parameter, argument)
        for parameter, argument in zip(parameters, call.args, strict=True)
        if parameter != argument and "opaque" not in (parameter.kind, argument.kind)
    ]
    assignments = [context.elaborate_node(node) for pair in pairs for node in pair]
    for pair in itertools.batched(assignments, 2, strict=True):
        context.unify_shapes(*pair)
    abstracted = call._replace(args=parameters)
    if operand is not call:
        abstracted = (
            operand._replace(args=(abstracted,))
            if strip_groups(operand.args[0]) is call
            else operand
        )
    return abstracted, assignments


def _substitute_arguments(body: Term, *assignments: Term) -> Term:
    pairs = itertools.batched(assignments, 2, strict=True)
    return substitute_symbols(
        body, {parameter: value for parameter, value in pairs if parameter is not value}
    )


def _is_squared(target: SyntaxNode) -> bool:
    return target.kind == "pow" and evaluate_literal(target.args[1]) == 2


def _elaborate_variable(context: ElaborationContext, target: SyntaxNode) -> PendingTerm:
    """Return `target` itself, or the σ of σ² and the Σ of Σ⁻¹."""
    inner = (
        strip_groups(target.args[0]) if _is_squared(target) or target.kind == "inverse" else target
    )
    if inner.kind not in ("name", "entry"):
        raise ParseError(_UNSUPPORTED_VARIABLE)
    return context.elaborate_node(inner)


def _differentiate_by(
    context: ElaborationContext, body: PendingTerm, variable: PendingTerm, target: SyntaxNode
) -> PendingTerm:
    if not (body.is_array and variable.is_array):
        context.require_scalar(variable if body.is_array else body)
    elif body.is_matrix or variable.is_matrix:
        raise ParseError("this derivative is an array with three or four indices")
    return build_pending(Operator.GRADIENT, body, variable)._replace(
        constructor=partial(_build_gradient, target)
    )


def _build_gradient(target: SyntaxNode, body: Term, x: Term) -> Term:
    """Return the derivative of `body` by `target`, which is `x`, its square or its inverse."""
    if target.kind in ("name", "entry") and get_root_symbol(x):
        return build_term(Operator.GRADIENT, body, x)
    if not isinstance(x, Symbol):
        raise ParseError(_UNSUPPORTED_VARIABLE)
    # Change to the variable v = x² or x⁻¹, differentiate, and change back.
    is_squared = _is_squared(target)
    v = Symbol(f"({x.latex}^{{{2 if is_squared else -1}}})", x.shape)
    body = build_term(Operator.AT, body, x, Elementwise("sqrt", v) if is_squared else v.I)
    return build_term(
        Operator.AT, build_term(Operator.GRADIENT, body, v), v, x**2 if is_squared else x.I
    )


def _choose_layout(
    context: ElaborationContext, is_nabla: bool, is_jacobian: bool, is_by_transpose: bool
) -> str:
    convention = "" if is_nabla and context.layout == "numerator" else context.layout
    # ∂f/∂x' has one column for each entry of x.
    layouts = ("numerator", "denominator") if is_by_transpose else _LAYOUTS[convention][is_jacobian]
    kind = "Jacobians" if is_jacobian else "∇" if is_nabla else "gradients"
    defaults = layouts if is_by_transpose else () if is_jacobian else ("denominator",)
    notes = ["" if layout in defaults else f"{layout} layout for {kind}" for layout in layouts]
    return layouts[context.choices.choose_option((kind, is_by_transpose), *notes)]


def elaborate_differential(
    context: ElaborationContext, node: SyntaxNode, operand: SyntaxNode
) -> PendingTerm:
    body = context.elaborate_node(operand)
    if not context.varying:
        raise ParseError("it is not clear what the differential varies")
    return body.map_term(_build_differential, *context.varying)


def _build_differential(body: Term, *varying: Term) -> Term:
    symbols = dict.fromkeys(filter(None, map(get_root_symbol, varying)))
    return build_term(Operator.DIFFERENTIAL, body, *sorted(symbols, key=repr))


def elaborate_at(
    context: ElaborationContext, node: SyntaxNode, body: SyntaxNode, *sides: SyntaxNode
) -> PendingTerm:
    """`sides` are a variable and its value, or only a value for the variable of a derivative."""
    derivative = next(
        (n for n in list_nodes(body) if n.kind == "derivative" and len(n.args) > 1), None
    )
    if len(sides) == 1 and derivative is None:
        raise ParseError("its evaluation bar does not name a variable")
    variable = sides[0] if len(sides) == 2 or derivative is None else derivative.args[1]
    args = map(context.elaborate_node, (body, variable, sides[-1]))
    return context.apply_operator(Operator.AT, *args)._replace(constructor=_build_at)


def _build_at(body: Term, variable: Term, value: Term) -> Term:
    if not isinstance(variable, Symbol):
        raise ParseError("its evaluation bar sets an expression")
    return build_term(Operator.AT, body, variable, value)
