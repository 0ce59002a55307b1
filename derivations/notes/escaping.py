"""A document is never run: its text is escaped, and its mathematics is limited to an allowlist."""

import re

from derivations.frontend.latex.notation import ALIASES
from derivations.frontend.latex.token_tree import BRACES, TokenTree
from derivations.frontend.latex.unicode import translate_character
from derivations.reports.escaping import sanitize_text
from derivations.terms.symbols import GREEK_LETTERS

_ALLOWED_COMMANDS = """
    frac tfrac dfrac sqrt sum prod int left right middle big Big bigg Bigg bigl bigr Bigl Bigr
    biggl biggr mathbf boldsymbol mathrm mathsf mathit mathtt mathcal mathbb mathfrak
    operatorname text textrm textbf textit mbox vec hat widehat bar overline underline tilde
    widetilde dot ddot check underbrace overbrace overset underset stackrel boxed top intercal
    prime ast star dagger perp cdot times odot otimes circ oplus pm mp partial nabla infty dots
    ldots cdots vdots ddots langle rangle lvert rvert lVert rVert vert Vert mid lbrace rbrace
    lfloor rfloor lceil rceil quad qquad limits displaystyle le leq ge geq ne neq ll gg approx
    sim simeq equiv propto in notin subset subseteq cup cap setminus succ succeq prec preceq
    triangleq to mapsto gets leftarrow rightarrow Rightarrow Leftarrow Leftrightarrow implies
    iff forall exists colon emptyset log ln exp det sin cos tan sinh cosh tanh arctan min max
    arg sup inf lim dim ker Pr binom substack therefore hline ell textstyle succsim nless
    Longrightarrow Longleftrightarrow longrightarrow leftrightarrow land lor neg wedge vee
    bullet oslash div iint oint cot arcsin arccos lbrack rbrack bigcup bigcap leqslant geqslant
    doteq cong backslash
    , ; : ! | { } \\ % & _ #
"""
_ALLOWED_TOKENS = {
    "{",
    "}",
    "\\ ",
    *("\\" + name for name in _ALLOWED_COMMANDS.split()),
    *GREEK_LETTERS,
}
#: The amsmath or amssymb equivalent of each command from another package.
_STANDARD_COMMANDS = {
    r"\hdots": r"\dots", r"\coloneqq": ":=", r"\eqqcolon": "=:", r"\lt": "<", r"\gt": ">",
    r"\mathscr": r"\mathcal", r"\mathds": r"\mathbf", r"\mathbbm": r"\mathbf",
    r"\bm": r"\boldsymbol", r"\pmb": r"\boldsymbol",
}  # fmt: skip
#: A reference by number is rewritten by each format.
REFERENCE = re.compile(r"\\eqref\{(\d+)\}")
# In a display, words may hold a formula between dollar signs.
_TEXT_COMMAND = re.compile(r"\\(?:text|mbox)\{(?:[^{}$]|\$[^$]+\$(?!\$))*\}")
_ENVIRONMENTS = re.compile(r"\\(?:begin|end)\{(?:[pbvBV]?matrix|cases|aligned|gathered|array)\}")
_TEX_ESCAPES = {c: f"\\{c}" for c in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}",
    "–": "--", "—": "---", "’": "'", "‘": "`", "“": "``", "”": "''",
}  # fmt: skip
# \[ and \( would open a formula, so a backslash cannot escape these.
_ENTITIES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\\": "&#92;", "[": "&#91;", "{": "&#123;"}
)


def sanitize_math(latex: str, *, is_display: bool = False) -> str | None:
    """Return `latex` if it has only allowed commands and balanced groups; else None."""
    latex = "".join(
        c if c.isascii() else (ALIASES.get(c) or translate_character(c)) + " "
        for c in sanitize_text(latex)
    )
    latex = re.sub(
        r"\\[A-Za-z]+", lambda m: _STANDARD_COMMANDS.get(m[0], m[0]), " ".join(latex.split())
    )
    bare = _ENVIRONMENTS.sub(" ", REFERENCE.sub(" ", latex))
    bare = _TEXT_COMMAND.sub(lambda words: words[0].replace("$", " "), bare) if is_display else bare
    texts = re.findall(r"\\[A-Za-z]+|\\.?|[{}%#$]|\^\^|<[A-Za-z/!][^<>]*>|[^ -~]", bare)
    if not _ALLOWED_TOKENS.issuperset(texts):
        return None
    is_balanced = TokenTree(texts, BRACES).is_well_nested and all(
        len(re.findall(opener, latex)) == len(re.findall(closer, latex))
        for opener, closer in ((r"\\begin\{", r"\\end\{"), (r"\\left\b", r"\\right\b"))
    )
    return re.sub("<(?=[A-Za-z/!?])", "< ", latex) if is_balanced and latex else None


def escape_tex(text: str) -> str:
    return "".join(map(_escape_tex_character, sanitize_text(text)))


def _escape_tex_character(character: str) -> str:
    if character in _TEX_ESCAPES:
        return _TEX_ESCAPES[character]
    is_western_letter = character.isalpha() and character < "\u0100" and character not in "ðþÐÞ"
    if character.isascii() or is_western_letter:
        return character
    # pdflatex has no glyph for the rest: typeset it as mathematics, or give its code point.
    math = sanitize_math(character)
    if math is None:
        return f"[U+{ord(character):04X}]"
    return f"${{}}{math}$" if math[0] in "^_" else f"${math}$"


def escape_markdown(text: str) -> str:
    return re.sub(r"[`*_$|~]|^[#+=-]", r"\\\g<0>", sanitize_text(text).translate(_ENTITIES))
