"""The notation in which terms are printed."""

from typing import NamedTuple

from derivations.terms.binders import list_named_indices
from derivations.terms.indices import Index
from derivations.terms.symbols import GREEK_LETTERS, Symbol
from derivations.terms.term import Term


class LatexStyle(NamedTuple):
    transpose: str = r"\top"
    #: "bold", "arrow" or "plain"; None keeps each name as its author spelled it.
    vectors: str | None = None
    differential: str = r"\mathrm{d}"
    #: The author's bound indices. A canonical binder takes its letter from these if it can.
    named_indices: tuple[Index, ...] = ()

    def with_indices_of(self, *terms: Term) -> LatexStyle:
        """Return this style, preferring the letters of the bound indices in `terms`."""
        indices = list_named_indices(*terms)
        return self._replace(named_indices=indices) if indices else self

    def format_symbol(self, symbol: Symbol) -> str:
        """Return the name of `symbol` in this style. Only a single letter changes its font."""
        name = symbol.name
        if name.is_differential:
            return self.differential + name.latex.removeprefix("d")
        is_letter = len(name.base) == 1 or name.base in GREEK_LETTERS
        if (
            self.vectors is None
            or symbol.is_scalar
            or not is_letter
            or name.font not in ("", "bold")
        ):
            return name.latex
        text = self._apply_font(name.base, is_matrix=all(symbol.shape))
        for accent in reversed(name.accents):
            text = rf"\{accent}{{{text}}}"
        return text + format_script("_", name.subscript) + format_script("^", name.superscript)

    def _apply_font(self, letter: str, is_matrix: bool) -> str:
        if self.vectors == "bold":
            return (
                rf"\boldsymbol{{{letter}}}" if letter in GREEK_LETTERS else rf"\mathbf{{{letter}}}"
            )
        return rf"\vec{{{letter}}}" if self.vectors == "arrow" and not is_matrix else letter


DEFAULT_STYLE = LatexStyle()


def format_script(mark: str, text: str) -> str:
    """Return `text` after `mark`, which is _ or ^, in braces if needed; "" if `text` is empty."""
    return text and mark + (text if len(text) == 1 else f"{{{text}}}")
