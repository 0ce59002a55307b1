"""Which runs of letters are one word, and the token for a letter or a word."""

import re
from functools import lru_cache

from derivations.frontend.latex import notation
from derivations.frontend.latex.lexer import Letter, Token
from derivations.terms.decorations import FONTS

_CONNECTIVES = frozenset(
    """and or for where with if so then thus hence since because by as when otherwise else let
    i.e. s.t. is""".split()
)


def create_letter_token(base: str, font_command: str, origin: Token) -> Token:
    """Return the token for the letter `base` under `font_command`, with the span of `origin`."""
    text, letter = _apply_font(base, font_command)
    return Token(text, origin.start, origin.end, letter)


@lru_cache(maxsize=4096)
def _apply_font(base: str, font_command: str) -> tuple[str, Letter]:
    """Upright type distinguishes only d and e from their italic forms."""
    font = FONTS.get(font_command, "")
    text = f"{font_command}{{{base}}}" if font_command else base
    base = base.replace("\\var", "\\") if base[4:5].isupper() else base
    return text, Letter(base, "" if font == "upright" and base not in "de" else font)


def is_word(letters: str, font_command: str) -> bool:
    """Return whether the run `letters` under `font_command` is one name rather than a product."""
    if letters in notation.WORDS or letters.lower() in notation.OUT_OF_SCOPE:
        return True
    if FONTS.get(font_command) == "upright" and not (letters[0] == "d" and len(letters) == 2):
        return True
    has_syllable = len(letters) > 3 and re.search("[aeiou][^aeiou]", letters[1:])
    is_pronounceable = bool(has_syllable) and not letters.startswith("abc")
    return letters[1:].islower() and (is_pronounceable or letters.lower() in notation.OPERATORS)


def create_word_token(word: str, start: int, end: int) -> Token:
    """Return `word` as an operator, an unsupported construct or a name."""
    if operator := notation.OPERATORS.get(word.lower()):
        return Token(f"\\{operator}", start, end, is_operator=True)
    if word.lower() in notation.OUT_OF_SCOPE:
        return Token(word.lower(), start, end)
    return Token(rf"\mathrm{{{word}}}", start, end, Letter(word))


def create_text_token(latex: str, start: int, end: int, has_trailing_space: bool) -> Token:
    """Return the text-mode `latex` as a name if it is a word with no space after; else a remark."""
    words = re.sub(r"\\[A-Za-z]+\{?|[{}~]|\\.", " ", latex).strip()
    lower = words.lower()
    is_single_word = re.fullmatch("[A-Za-z]+", words) and lower not in _CONNECTIVES
    is_name = is_single_word and (not has_trailing_space or lower in notation.OPERATORS)
    if is_name or lower in ("const.", "arg min", "arg max"):
        return create_word_token(re.sub("[. ]", "", words), start, end)
    return Token(r"\text", start, end, words=words)
