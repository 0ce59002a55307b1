"""The scope of a sum sign, a product sign or a derivative that no bracket delimits."""

from collections.abc import Hashable
from typing import NamedTuple

from derivations.argument import Reach, Strained
from derivations.frontend.latex.choices import Choices
from derivations.frontend.latex.syntax_tree import SyntaxKind, SyntaxNode, has_free_index


class SignedNode(NamedTuple):
    """A summand after `negation_count` minus signs. `location_key` identifies its end."""

    negation_count: int
    node: SyntaxNode
    location_key: Hashable


def build_sum_node(
    summands: list[SignedNode], choices: Choices, is_bracketed: bool = False
) -> SyntaxNode:
    """Add `summands`. By default a sum sign extends to the last summand that has its index."""
    nodes: list[SyntaxNode] = []
    index = 0
    while index < len(summands):
        negation_count, node, key = summands[index]
        index += 1
        if index < len(summands) and (operators := _list_open_operators(node)):
            rest = summands[index:]
            if count := _choose_scope(operators, rest, choices, key, not nodes, is_bracketed):
                note = Strained(
                    "it holds only if the minus sign belongs to the first term of the sum"
                )
                inner_count = negation_count and negation_count * choices.choose_option(
                    ("sign", key), "", note
                )
                node = _extend_scope(node, rest[:count], choices, inner_count)
                negation_count, index = negation_count - inner_count, index + count
        for _ in range(min(negation_count, 2 + negation_count % 2)):
            node = SyntaxNode("neg", (node,))
        nodes.append(node)
    return SyntaxNode("add", tuple(nodes)) if len(nodes) > 1 else nodes[0]


def _list_open_operators(node: SyntaxNode) -> list[SyntaxNode]:
    """Return the prefix operators whose operand extends to the end of `node`, outermost first."""
    if node.kind in ("mul", "neg"):
        return _list_open_operators(node.args[-1])
    is_prefix_derivative = (
        node.kind == "derivative" and node.text in ("open", "nabla") and len(node.args) > 1
    )
    return (
        [node, *_list_open_operators(node.args[0])]
        if node.kind == "sum" or is_prefix_derivative
        else []
    )


def _choose_scope(
    operators: list[SyntaxNode],
    rest: list[SignedNode],
    choices: Choices,
    key: Hashable,
    is_first: bool,
    is_bracketed: bool,
) -> int:
    """Return how many of the summands `rest` are in the scope of the open `operators`."""
    indices = [node.bounds.letter for node in operators if node.kind == "sum"]
    uses = (
        k
        for k, summand in enumerate(rest, 1)
        if any(has_free_index(summand.node, i) for i in indices)
    )
    min_count = max(uses, default=0)
    others = (
        k for k, summand in enumerate(rest) if k >= min_count and _list_open_operators(summand.node)
    )
    max_count = next(others, len(rest))
    if operators[0].kind == "derivative" and not (is_first and max_count == len(rest)):
        max_count = min_count
    counts = list(dict.fromkeys([min_count, max_count, min(max_count, min_count + 1)]))
    # A sum that opens a bracket may be meant to fill it; elsewhere a wider scope is unlikely.
    is_unlikely = indices and not (is_first and is_bracketed)

    def describe_scope(count: int) -> str:
        text = f"the {'sum' if indices else 'derivative'} covers {count + 1} terms" if count else ""
        return (
            Strained(f"it holds only if {text}")
            if is_unlikely and count > min_count
            else Reach(text)
        )

    return (
        counts[choices.choose_option(("scope", key), *map(describe_scope, counts))]
        if any(counts)
        else 0
    )


def _extend_scope(
    node: SyntaxNode, summands: list[SignedNode], choices: Choices, negation_count: int
) -> SyntaxNode:
    """Add `summands` to the operand of the open operator of `node`, given `negation_count`."""
    if node.kind in ("mul", "neg"):
        last = _extend_scope(node.args[-1], summands, choices, negation_count)
        return node._replace(args=(*node.args[:-1], last))
    body, *variables = node.args
    # The scope of an inner operator is a choice point of its own.
    key = summands[0].location_key if _list_open_operators(body) else -1
    body = build_sum_node([SignedNode(negation_count, body, key), *summands], choices)
    return node._replace(args=(body, *variables))


def choose_product_scope(node: SyntaxNode, choices: Choices, key: Hashable) -> SyntaxNode:
    """In Π a_i c, the factor c is inside the product `node` by default, or else outside."""
    (body,), index = node.args, node.bounds.letter
    if node.kind != "prod" or body.kind != "mul" or has_free_index(body.args[-1], index):
        return node
    count = max(
        (k for k, factor in enumerate(body.args, 1) if has_free_index(factor, index)), default=0
    )
    if not count or not choices.choose_option(
        ("product", key), "", Reach("the product ends with its index")
    ):
        return node
    return SyntaxNode(
        "mul", (node._replace(args=(SyntaxNode("mul", body.args[:count]),)), *body.args[count:])
    )


def bind_adjacent_factors(kind: SyntaxKind, left: SyntaxNode, right: SyntaxNode) -> SyntaxNode:
    """Apply the infix `kind` to the adjacent factors of `left` and `right`: A (b ⊙ c) d."""
    before, after = (side.args if side.kind == "mul" else (side,) for side in (left, right))
    return SyntaxNode("mul", (*before[:-1], SyntaxNode(kind, (before[-1], after[0])), *after[1:]))
