"""Symbols: named scalars, vectors, matrices and indexed families."""

from typing import NamedTuple, Self

from derivations.errors import InternalError
from derivations.terms.operators import SUBSCRIPTS, Operator
from derivations.terms.shapes import SCALAR, Shape
from derivations.terms.sizes import Size
from derivations.terms.term import Term, collect_size_variables

GREEK_LETTERS = frozenset(
    "\\" + name
    for name in """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa
    lambda mu nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma
    Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell hbar varSigma varLambda varPhi varTheta
    varOmega""".split()
)


class SymbolName(NamedTuple):
    """The spelling of a symbol and its parts. A frontend parses the parts once."""

    #: The whole name, as the author spells it.
    latex: str
    #: A letter, a Greek command or a word.
    base: str
    #: "", "bold", "script", "blackboard" or "upright".
    font: str = ""
    #: The names of the accents, such as "hat" and "bar", outermost first.
    accents: tuple[str, ...] = ()
    #: The LaTeX of the scripts that are labels, not indices.
    subscript: str = ""
    superscript: str = ""
    #: Whether it names the differential dX of the symbol that the other parts describe.
    is_differential: bool = False


class Symbol(Term):
    """A variable. If `family` has sizes, it has one value of its shape for each index tuple."""

    __slots__ = ("family", "name", "template", "version")
    name: SymbolName
    family: tuple[Size, ...]
    #: Distinguishes the bindings of a name that a document reuses.
    version: int
    #: The LaTeX of an entry or member, with # for the indices; "" for a plain subscript.
    template: str

    def __new__(
        cls,
        name: SymbolName | str,
        shape: Shape = SCALAR,
        family: tuple[Size, ...] = (),
        version: int = 0,
        template: str = "",
    ) -> Self:
        """A string as `name` is an undecorated base."""
        name = SymbolName(name, name) if isinstance(name, str) else name
        key = (cls, name, shape, family, version, template)
        return cls._find_interned(key) or cls._intern_new(
            key, Operator.SYMBOL, (), shape, name=name, family=family, version=version,
            template=template,
        )  # fmt: skip

    def _compute_free_symbols(self, operand_symbols: frozenset[Term]) -> frozenset[Term]:
        return collect_size_variables(self.shape[0] + self.shape[1] + self.family) | {self}

    def __repr__(self) -> str:
        return self.name.latex

    @property
    def latex(self) -> str:
        return self.name.latex

    @property
    def differential(self) -> Symbol:
        """The symbol dX for this X."""
        name = self.name._replace(latex=f"d {self.latex}", is_differential=True)
        return Symbol(name, self.shape, self.family, self.version)


def get_root_symbol(term: Term) -> Symbol | None:
    """Return X if `term` is the symbol X, or a member or an entry of it; else None."""
    while term.operator in SUBSCRIPTS:
        term = term.args[0]
    return term if isinstance(term, Symbol) else None


def to_symbol(term: Term) -> Symbol:
    """Narrow the type of `term`, which must be a symbol."""
    if not isinstance(term, Symbol):
        raise InternalError(f"expected a Symbol, got term={term!r}")
    return term
