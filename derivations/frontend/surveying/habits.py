"""How an author uses superscripts and primes, as far as the tokens of a whole document show."""

import re

from derivations.frontend.latex.lexer import Token, list_texts
from derivations.frontend.latex.notation import TRANSPOSES
from derivations.frontend.latex.syntax_tree import NameKey

# These search the sides as text, with a space after each token and ! after a bold letter.
_GRAM = re.compile(r"([A-Za-z]!|[A-Z]) ' \1")
_NUMBERED = re.compile(r"(\\?[A-Za-z]+)!? (?:_ \{ \S+ \} )?\^ \{ 1 \}")
_RAISED = re.compile(r"(\\?[A-Za-z]+)(!?) \^ \{ ([ijkt](?: [+-] 1)?) \}")


class Habits:
    def __init__(self, sides: list[list[Token]]) -> None:
        self.transpose_mark = ""
        self.transposed: set[NameKey] = set()
        self.has_primed_matrix = False
        #: Whether a minus sign labels some symbol, so that P^{-T} may be the transpose of P^-.
        self.minus_labels = False
        lines = [_as_text(side) for side in sides if len(side) > 1 and self._note(side)]
        text = "\n".join(["", *lines, ""])
        #: Whether X'X occurs, in which the prime is surely a transpose.
        self.has_gram = "'" in text and bool(_GRAM.search(text))
        self.has_primed_matrix |= self.has_gram
        #: The letters that are raised to 1, so that their other superscripts may be labels too.
        self.numbered = set(_NUMBERED.findall(text))
        #: Pairs such as (x, i) for which x^i is x^{(i)}.
        self.raised_indices = _raised_indices(text)

    def _note(self, side: list[Token]) -> bool:
        """True if it has a prime, or a superscript that is no transpose."""
        texts, is_telling = [*list_texts(side), "", ""], False
        for k, text in enumerate(texts):
            if text == "^" and texts[k + 2] in TRANSPOSES and not _is_limit(texts, k):
                self.transpose_mark = self.transpose_mark or texts[k + 2]
                if k and (letter := side[k - 1].letter):
                    self.transposed.add(NameKey(*letter))
            elif text == "^":
                self.minus_labels |= texts[k + 2 : k + 4] == ["-", "}"]
                is_telling = True
            elif text == "'":
                is_telling = True
                if k and (letter := side[k - 1].letter) and texts[k + 1] != "(":
                    self.has_primed_matrix |= letter.font == "bold" or NameKey(*letter).is_capital
        return is_telling


def _as_text(side: list[Token]) -> str:
    return " ".join(
        [t.letter.base + "!" * (t.letter.font == "bold") if t.letter else t.text for t in side]
    )


def _is_limit(texts: list[str], caret: int) -> bool:
    """Whether a superscript is the upper limit of a sum."""
    start = next((k for k in range(caret - 1, max(-1, caret - 12), -1) if texts[k] == "_"), caret)
    lower = texts[start:caret]
    is_one_script = not lower or (lower.count("}") == 1 and lower[-1] == "}")
    return is_one_script and texts[start - 1] in (r"\sum", r"\prod")


def _raised_indices(text: str) -> frozenset[tuple[str, str]]:
    """A superscript is an index on a vector, on data x and y alike, and where it steps by one."""
    raised = set(_RAISED.findall(text))
    is_data = {("x", "", "i"), ("y", "", "i")} <= raised
    stepped = {
        base
        for base, _, script in raised
        if script[:2] in ("k ", "t ") and f"\n{base} ^ {{ {script} }}\n" in text
    }
    return frozenset(
        (base, script.replace(" ", ""))
        for base, bold, script in raised
        if base != "e"
        and (((bold or base in stepped) and not base.isupper()) or (is_data and script in "ij"))
    )
