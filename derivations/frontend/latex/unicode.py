"""Unicode mathematics, such as Σ⁻¹, as the LaTeX that it stands for."""

import unicodedata

from derivations.frontend.latex.lexer import Token, tokenize_replacement
from derivations.frontend.latex.notation import ALIASES

_GREEK_NAMES = frozendict(
    {
        "lamda": "lambda",
        "final sigma": "varsigma",
        "lunate epsilon": "epsilon",
        "epsilon": "varepsilon",
    }
)
#: A word in the name of a character, and the LaTeX that wraps the plain character.
_STYLES = frozendict(
    {
        "SUPERSCRIPT": "^",
        "SUBSCRIPT": "_",
        "BOLD": r"\boldsymbol",
        "DOUBLE-STRUCK": r"\mathbb",
        "SCRIPT": r"\mathcal",
    }
)


def translate_character(character: str) -> str:
    """Return the LaTeX for a Greek, styled or script `character`; else `character`."""
    name, plain = unicodedata.name(character, ""), unicodedata.normalize("NFKC", character)
    if character == "ℓ":
        return r"\ell "
    if plain != character and len(plain) == 1:
        inner = ALIASES.get(plain) or translate_character(plain)
        wrapper = next((latex for style, latex in _STYLES.items() if style in name), "")
        return f"{wrapper}{{{inner}}}" if wrapper else inner
    if name.startswith("GREEK") and "LETTER " in name:
        letter = name.partition("LETTER ")[2].lower()
        letter = _GREEK_NAMES.get(letter, letter)
        return "\\" + (letter.capitalize() if "CAPITAL" in name else letter) + " "
    return character


def _translate_text(text: str) -> str:
    if text == "ᵀ":
        return "^{T}"
    return text if text.isascii() or text in ALIASES or len(text) > 1 else translate_character(text)


def translate_unicode(tokens: list[Token]) -> list[Token]:
    """Return the lexer's `tokens` with Unicode mathematics replaced by LaTeX."""
    result: list[Token] = []
    script = ""
    for token in tokens:
        latex = _translate_text(token.text)
        replacement = tokenize_replacement(latex, token) if latex != token.text else [token]
        if latex[1:2] == "{" and latex[0] == script:  # ⁻¹ is one superscript.
            result.pop()
            replacement = replacement[2:]
        script = latex[0] if latex[:2] in ("^{", "_{") else ""
        result += replacement
    return result
