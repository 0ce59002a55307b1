"""What a role or a notation implies of a symbol. It holds from the start of the document."""

from collections.abc import Iterator
from itertools import pairwise

from derivations.argument import Assume, Event, Hint, Imply, Reading
from derivations.frontend.elaborator.symbol_table import SymbolTable
from derivations.frontend.events.assumptions import hypotheses
from derivations.frontend.latex.statements import Statement
from derivations.frontend.latex.syntax_tree import NameKey, list_names, list_nodes
from derivations.frontend.prose.declarations import Declaration, parsed
from derivations.logic.properties import Property
from derivations.logic.propositions import HasProperty
from derivations.source import SourceLocation
from derivations.terms.applications import is_application
from derivations.terms.builders import build_length, build_term
from derivations.terms.constants import PI
from derivations.terms.indices import Index
from derivations.terms.operators import Operator
from derivations.terms.symbols import Symbol, get_root_symbol
from derivations.terms.term import Term
from derivations.terms.traversal import traverse_preorder

_ROLES = {
    "covariance": (Property.POSITIVE_DEFINITE, "it is a covariance or precision"),
    "hessian": (Property.SYMMETRIC, "it is a Hessian, a cost or a Gram matrix"),
    "variance": (Property.POSITIVE_DEFINITE, "it is a variance"),
}
_NORMAL = ("N", "MN", "M", "MVN")


def of_roles(declaration: Declaration, symbol: Symbol, place: SourceLocation) -> Iterator[Event]:
    for role, (implied, because) in _ROLES.items():
        if role in declaration.attributes and (role != "variance" or symbol.is_scalar):
            yield Assume(HasProperty(symbol, implied), place, because)
    for hypothesis in hypotheses(declaration, symbol):
        yield Hint(hypothesis, place)


def of_distributions(statement: Statement) -> Iterator[Declaration]:
    """The Σ of x ~ N(μ, Σ) is a covariance."""
    for sign, side in zip(statement.signs, statement.sides[1:], strict=True):
        if sign != r"\sim" or not (side and side[0].letter and side[0].letter.base in _NORMAL):
            continue
        commas = [k for k, token in enumerate(side) if token.text == ","]
        for start, end in pairwise([*commas, len(side) - 1]):
            if (parameter := parsed(side[start + 1 : end])) and len(list_nodes(parameter)) < 5:
                for written in list_names(parameter):
                    if written.key.is_capital and written.key.base != "I":
                        yield Declaration(written).being("covariance", "square")


def of_densities(reading: Reading, place: SourceLocation) -> Iterator[Event]:
    because = "it is the covariance or precision of a Gaussian density"
    for side in (reading.lhs, reading.rhs):
        if Operator.GAUSSIAN in side.operators or Operator.DETERMINANT in side.operators:
            for matrix in map(_uninverted, _covariances(side)):
                if matrix.operator is not Operator.ENTRY and (symbol := get_root_symbol(matrix)):
                    yield Assume(HasProperty(symbol, Property.POSITIVE_DEFINITE), place, because)


def _covariances(term: Term) -> Iterator[Term]:
    """The S of N(x | m, S), and of a quadratic form in an exponent or log-density with det S."""
    parts = list(traverse_preorder(term))
    yield from (part.args[2] for part in parts if part.operator is Operator.GAUSSIAN)
    matrices = [part.args[0] for part in parts if part.operator is Operator.DETERMINANT]
    determinants = {
        _uninverted(m.args[-1] if m.operator is Operator.MULTIPLY else m) for m in matrices
    }
    exponents = [part.args[0] for part in parts if is_application(part, "exp")]
    if PI in parts and any(is_application(part, "log") for part in parts):
        exponents = [term]
    for factors in (
        part.args for part in traverse_preorder(*exponents) if part.operator is Operator.MULTIPLY
    ):
        for left, middle, right in zip(factors, factors[1:], factors[2:], strict=False):
            if left is right.T and _uninverted(middle) in determinants:
                yield middle


def _uninverted(matrix: Term) -> Term:
    return matrix.args[0] if matrix.operator is Operator.INVERSE else matrix


def of_bars(symbols: SymbolTable, place: SourceLocation) -> Iterator[Event]:
    """A bar over the letter of some data is their mean, unless the text defines it."""
    for key in symbols.keys:
        if not (isinstance(key, NameKey) and key.accent == "bar" and not key.sub):
            continue
        names = key._replace(accent=""), key._replace(accent="", font="bold")
        data = [m for name in names for k in ((name, 1), name) for m in symbols.get_bindings(k)]
        means = [mean for meaning in data if (mean := _mean(symbols.resolve_symbol(meaning)))]
        for bar in map(symbols.resolve_symbol, symbols.get_bindings(key)):
            if mean := next((mean for mean in means if mean.shape == bar.shape), None):
                yield Imply(bar, mean, place, "a bar marks a mean")


def _mean(data: Symbol) -> Term | None:
    """Of the members of a family, or the entries of a vector."""
    family, (rows, columns) = data.family, data.shape
    if len(sizes := family or (() if columns else rows)) != 1:
        return None
    i = Index("i", sizes[0])
    total = build_term(
        Operator.SUM, build_term(Operator.MEMBER if family else Operator.ENTRY, data, i), i
    )
    return 1 / build_length(sizes) * total
