"""What the parser must know of the document: which letters are functions or differentials."""

import re
from functools import partial
from typing import Protocol

from derivations.frontend.errors import ParseError
from derivations.frontend.latex.choices import Choices
from derivations.frontend.latex.lexer import Token, list_texts
from derivations.frontend.latex.notation import ORDERS
from derivations.frontend.latex.parser.dialect import BracketRole, Dialect
from derivations.frontend.latex.parser.grammar import create_parser
from derivations.frontend.latex.parser.names import parse_scripted_name
from derivations.frontend.latex.syntax_tree import NameKey, ScriptedName
from derivations.frontend.latex.token_tree import list_root_tokens
from derivations.frontend.prose.formulas import Formula
from derivations.frontend.surveying.habits import Habits

#: Letters that name a function unless something says otherwise, and those that may.
_FUNCTIONS = frozenset(r"f g \phi \varphi \psi \ell \sigma \varsigma \Gamma O o".split())
_MAYBE_FUNCTIONS = frozenset({*"FGHJLPQEVUKRShpqlukrs", *r"\Phi \Psi \xi \rho \pi \mu".split()})
_SEPARATORS = frozenset({",", ";", r"\mid", "=", *ORDERS})
#: A function may be used this many formulas before it is defined.
_FORESIGHT = 3


class DocumentFacts(Protocol):
    """What the survey of the document has found so far."""

    functions: dict[NameKey, int]
    declared: set[NameKey]
    sizes: set[str]
    differentials: set[str]
    prime_transposes: bool
    habits: Habits

    def says(self, convention: str) -> bool: ...


def dialect_of(formula: Formula, survey: DocumentFacts) -> Dialect:
    number, functions = formula.number, survey.functions
    return Dialect(
        number,
        partial(_role, survey, number),
        lambda written: functions.get(written.full_key, number + 1) <= number,
        survey.prime_transposes,
        _differentials(formula, survey),
        survey.habits.minus_labels,
        survey.habits.raised_indices,
    )


def function_defined_by(side: list[Token]) -> NameKey | None:
    """The f of a left side f(x), or log f(x)."""
    if len(side) < 4 or side[-1].text != ")":
        return None
    side = side[next(k for k, token in enumerate(side) if token.text not in ("-", r"\log")) :]
    if not side[0].letter:
        return None
    parser = create_parser(side, Dialect(), Choices())
    try:
        written, operations, primes = parse_scripted_name(parser)
        inside = (
            parser.consume_group() if parser.next_text == "(" and not (operations or primes) else []
        )
    except ParseError:
        return None
    is_head = inside and not parser.next_text and (_has_separator(inside) or _is_simple(inside))
    return written.full_key if is_head else None


def _role(
    survey: DocumentFacts, number: int, written: ScriptedName, inside: list[Token]
) -> BracketRole:
    """What a name is to the bracket after it."""
    if _has_separator(inside):
        return "call"
    name, is_simple = written.full_key, _is_simple(inside)
    is_usual = name.base in _FUNCTIONS
    recurs = any(t.letter and NameKey(*t.letter) == written.key for t in inside)
    if recurs and not is_simple and not is_usual:  # As in p(1 - p).
        return "product"
    if name in survey.functions and survey.functions[name] <= number + _FORESIGHT:
        return "call" if is_simple or is_usual else "call?"
    if name in survey.declared or name.base in ("I", "0", "1") or name.base in survey.sizes:
        return "product"
    if is_usual or name.font == "script" or (name.base.isalpha() and len(name.base) > 1):
        return "call"
    if is_simple:
        return "call?"
    return "product?" if name.base in _MAYBE_FUNCTIONS and name.font != "bold" else "product"


def _differentials(formula: Formula, survey: DocumentFacts) -> frozenset[str]:
    """d is a differential where it opens a side, or the text speaks of differentials."""
    uses: dict[str, list[tuple[int, Token]]] = {}
    for side in (side for statement in formula.statements for side in statement.sides):
        for k, token in enumerate(side[:-1]):
            if token.text in ("d", r"\delta") and _starts_operand(side[k + 1]):
                uses.setdefault(token.text, []).append((k, side[k + 1]))

    def is_differential(letter: str) -> bool:
        opens, recurs = any(k == 0 for k, _ in uses[letter]), len(uses[letter]) > 1
        if letter == "d" and letter not in survey.sizes:
            return opens or survey.says("differential")
        # δ, and d where it is also a size, need more to go on.
        is_likely = opens or (recurs and letter != "d") or any(t.letter for _, t in uses[letter])
        is_habit = recurs or letter in survey.differentials
        return (opens and is_habit) or (is_likely and survey.says("differential"))

    return frozenset([d for d in uses if NameKey(d) not in survey.declared and is_differential(d)])


def _starts_operand(token: Token) -> bool:
    return bool(token.letter) or token.text in ("(", "[", "|", r"\|") or token.is_operator


def _has_separator(inside: list[Token]) -> bool:
    texts = list_texts(list_root_tokens(inside))
    return not _SEPARATORS.isdisjoint(texts) or texts.count("|") % 2 == 1


def _is_simple(inside: list[Token]) -> bool:
    """One name with its scripts, or one number."""
    text = "".join(["x" if token.letter else token.text for token in inside])
    return bool(re.fullmatch(r"\d+|x(?:_\{[^{}]*\}|\^\{[(*][^{}]*\})*", text))
