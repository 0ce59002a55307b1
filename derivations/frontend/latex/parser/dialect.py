"""What the parser must know of the document around a formula."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from derivations.frontend.latex.lexer import Token
from derivations.frontend.latex.syntax_tree import ScriptedName

#: What a name is to the bracket after it. A question mark makes the other role a second option.
type BracketRole = Literal["call", "product", "call?", "product?"]


class Dialect(NamedTuple):
    formula_number: int = -1
    #: Takes a name and the content of the bracket after it.
    classify_bracket: Callable[[ScriptedName, list[Token]], BracketRole] = lambda *_: "product"
    is_function: Callable[[ScriptedName], bool] = lambda name: False
    is_prime_transpose: bool = False
    #: The letters that stand for a differential.
    differentials: frozenset[str] = frozenset()
    #: Whether a superscript minus sign is the label of some symbol.
    has_minus_labels: bool = False
    #: The pairs such as (x, i) for which x^i is x^{(i)}.
    superscript_indices: frozenset[tuple[str, str]] = frozenset()
