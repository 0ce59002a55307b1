"""The tables of notation. A new spelling of a known construct is one entry here."""

from string import ascii_letters

from derivations.terms.decorations import invert_spellings
from derivations.terms.elementwise import ELEMENTWISE_FUNCTIONS


def _parse_commands(names: str) -> frozenset[str]:
    """Return the commands for the space-separated `names`."""
    return frozenset("\\" + name for name in names.split())


LATIN = frozenset(ascii_letters)

#: Fonts that apply to the rest of their group.
SWITCHES = {r"\bf": r"\mathbf", r"\boldmath": r"\boldsymbol", r"\cal": r"\mathcal"}
SWITCHES |= dict.fromkeys(_parse_commands("rm sf it"), r"\mathrm")
TEXTS = _parse_commands("text textrm textsf textit texttt textnormal textup textsc mbox hbox emph")

#: Beamer commands, which may be followed by <2->.
OVERLAYS = _parse_commands("pause onslide")
#: Commands that only affect appearance, each with the number of arguments that are dropped.
DECORATION = {
    **dict.fromkeys(
        _parse_commands(
            """big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr bigm Bigm biggm middle
            limits nolimits displaystyle textstyle scriptstyle nonumber notag , ; : ! > thinspace
            enspace medspace space small footnotesize scriptsize tiny large Large normalsize qed
            qedhere blacksquare square allowbreak displaybreak relax mathstrut strut xspace
            hfill protect noindent newline hline"""
        )
        | OVERLAYS
        | {" ", "~", "\\ ", "\\", "$", "\u200b"},
        0,
    ),
    **dict.fromkeys(_parse_commands("tag phantom hphantom vphantom vspace color eqref ref"), 1),
}
#: Commands that show their last argument, with the number of arguments before it.
WRAPPERS = dict.fromkeys(
    _parse_commands(
        """boxed Aboxed ensuremath uncover only visible alert smash mathclap mathrlap mathllap
        lefteqn shoveleft shoveright cancel bcancel xcancel mathrel mathbin mathord substack
        fbox"""
    ),
    0,
) | dict.fromkeys(_parse_commands("textcolor colorbox class"), 1)
LABELLED_BRACES = _parse_commands("underbrace overbrace underbracket overbracket")
ROW_ENVIRONMENTS = frozenset(
    """aligned align split gathered gather equation eqnarray alignat alignedat multline
    multlined flalign subequations""".split()
)

ALIASES = invert_spellings({
    r"\frac": r"\dfrac \tfrac \cfrac",
    r"\top": r"\intercal ⊤ ᵀ",
    r"\|": r"\lVert \rVert \Vert \parallel ‖ ∥",
    "|": r"\lvert \rvert \vert",
    r"\mid": "∣",
    r"\{": r"\lbrace", r"\}": r"\rbrace", "[": r"\lbrack", "]": r"\rbrack",
    r"\langle": "⟨", r"\rangle": "⟩",
    "-": "− –", "'": r"\prime ′ ’", "*": r"\ast \star ∗ \*", "_": r"\_",
    ",": "，", ".": "。", "(": "（", ")": "）",
    r"\cdot": r"· ⋅ \cdotp \bullet", r"\times": "×", "/": r"\div ÷",
    r"\odot": r"\circ ⊙ ∘", r"\otimes": "⊗",
    r"\dots": r"\ldots \cdots \dotsc \dotsb \hdots \vdots … ⋯",
    r"\sum": "∑", r"\prod": "∏", r"\partial": "∂", r"\nabla": r"∇ \triangledown \bigtriangledown",
    r"\sqrt": "√", r"\int": r"\iint \oint ∫", r"\infty": "∞", r"\forall": "∀",
    r"\quad": r"\qquad", "\\\\": r"\cr", ":": r"\colon",
    ":=": r"\coloneqq \triangleq \doteq \defeq \coloneq ≔ ≜",
    "=:": r"\eqqcolon", r"\equiv": "≡", "=": "＝",
    r"\le": r"\leq \leqslant ≤", r"\ge": r"\geq \geqslant ≥", "<": r"\lt", ">": r"\gt",
    r"\ne": r"\neq ≠", r"\approx": r"\simeq \cong \approxeq ≈", r"\propto": "∝", r"\sim": "∼",
    r"\in": "∈", r"\succ": "≻", r"\leftarrow": r"\gets \longleftarrow ←",
    r"\to": r"\rightarrow \mapsto →",
    r"\implies": r"""\Rightarrow \Longrightarrow \iff \Leftrightarrow \Longleftrightarrow \therefore
        \longrightarrow \leftrightarrow \leadsto ⇒ ⇔ ⟹ ∴""",
})  # fmt: skip
EQUALITIES = frozenset({"=", ":=", "=:", "=!", r"\equiv"})
ORDERS = frozenset(
    {"<", ">", r"\le", r"\ge", r"\ne", r"\succ", r"\succeq", r"\prec", r"\preceq", r"\ll", r"\gg"}
)
MEMBERSHIPS = _parse_commands("in notin subset subseteq to perp")
RELATIONS = EQUALITIES | ORDERS | MEMBERSHIPS | _parse_commands("approx propto sim leftarrow")
BINARY = frozenset({"+", "-", r"\cdot", r"\times", "/", r"\odot", r"\otimes", "*"})
#: The token that separates two equations in one row of an alignment.
COLUMN = "&"

TRANSPOSES = frozenset(
    {"T", r"\top", r"\mathrm{T}", r"\mathsf{T}", r"\mathbf{T}", r"\mathit{T}", r"\mathtt{T}"}
)
#: Superscripts that name a symbol.
LABELS = frozenset({"*", "+", "-", r"\dagger", r"\perp", "**", r"\odot"})
PRODUCTS = frozenset({r"\cdot", r"\times", "*"})
#: The signs that may start both halves of a derivative written as a fraction.
DERIVATIVE_SIGNS = frozenset({r"\partial", "d", r"\mathrm{d}", r"\operatorname{d}", r"\delta"})

#: Names of operators, in lower case, whether written as a command, in a font or as bare letters.
OPERATORS = invert_spellings(
    {"trace": "tr trace", "det": "det", "diag": "diag", "vec": "vec", "softmax": "softmax"}
)
OPERATORS |= {s: name for name, row in ELEMENTWISE_FUNCTIONS.items() for s in (name, *row.aliases)}
#: The constructs that are recognised but not checked, with the plural noun for the message.
OUT_OF_SCOPE = invert_spellings({
    "integrals": r"\int",
    "limits": r"\lim \infty lim",
    "optimisation problems": r"""\min \max \arg \sup \inf \argmin \argmax min max arg argmin argmax
        minimize maximize""",
    "expectations": r"\Var \Cov \var \cov var cov corr",
    "written-out matrices and cases": r"\begin",
    "expressions with dots": r"\dots",
    "ranks and subspaces": r"\dim \ker rank span null range",
})  # fmt: skip
#: Runs of bare letters that are one name, not a product.
WORDS = frozenset(
    """RSS MSE SSE SSR SST TSS ESS NLL ELBO Var Cov const cost loss Loss net out""".split()
)
