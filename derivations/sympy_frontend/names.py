"""The SymPy names of functions, operators and symbols."""

import re
from functools import lru_cache

import sympy as sp

from derivations.terms.decorations import ACCENTS, FONTS
from derivations.terms.operators import Operator
from derivations.terms.symbols import GREEK_LETTERS, Symbol, SymbolName

#: `sp.sqrt` is absent, since it builds a power.
SYMPY_FUNCTIONS = frozendict(
    exp=sp.exp, log=sp.log, abs=sp.Abs, sign=sp.sign, tanh=sp.tanh, sinh=sp.sinh, cosh=sp.cosh,
    sin=sp.sin, cos=sp.cos, tan=sp.tan, arctan=sp.atan,
)  # fmt: skip

#: The SymPy classes that have the same operands as an operator.
SYMPY_OPERATORS = frozendict(
    {
        Operator.TRANSPOSE: sp.Transpose,
        Operator.INVERSE: sp.Inverse,
        Operator.POWER: sp.MatPow,
        Operator.TRACE: sp.Trace,
        Operator.DETERMINANT: sp.Determinant,
        Operator.HADAMARD: sp.HadamardProduct,
        Operator.HADAMARD_POWER: sp.HadamardPower,
        Operator.DIAGONAL_MATRIX: sp.DiagMatrix,
    }
)

_COMMAND = re.compile(rf"({'|'.join(map(re.escape, FONTS | ACCENTS))})(?![A-Za-z])\s*")
_SCRIPT = re.compile(r"([_^])(?:\{((?:[^{}]|\{[^{}]*\})*)\}|([^_^{}]+))")


@lru_cache(maxsize=1024)
def parse_symbol_name(name: str) -> SymbolName:
    r"""Return the parts of the SymPy symbol `name`, such as mu_1 or \hat{\mathbf{x}}."""
    latex = _format_name(name)
    scripts = {mark: braced or bare for mark, braced, bare in _SCRIPT.findall(latex)}
    letter = _SCRIPT.sub("", latex)
    commands = _COMMAND.findall(letter)
    fonts = (FONTS[command] for command in commands if command in FONTS)
    return SymbolName(
        latex,
        base=_COMMAND.sub("", letter).strip("{} "),
        font=next((font for font in fonts if font != "upright"), ""),
        accents=tuple(ACCENTS[command] for command in commands if command in ACCENTS),
        subscript=scripts.get("_", ""),
        superscript=scripts.get("^", ""),
    )


def _format_name(name: str) -> str:
    r"""Return the LaTeX of `name`: mu_12 is \mu_{12}, and a word is upright."""
    base, mark, script = name.partition("_")
    if f"\\{base}" in GREEK_LETTERS:
        base = f"\\{base}"
    elif len(base) > 1 and base.isalpha():
        base = rf"\mathrm{{{base}}}"
    if len(script) > 1 and script.isalnum():
        script = f"{{{script}}}"
    return base + mark + script


def get_sympy_name(symbol: Symbol) -> str:
    return symbol.latex.removeprefix("\\") if symbol.latex in GREEK_LETTERS else symbol.latex
