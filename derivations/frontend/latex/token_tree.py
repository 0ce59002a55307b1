"""The nesting of delimiters. This is the only code that tracks bracket depth."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from derivations.frontend.latex.lexer import Token, list_texts


class Delimiters(NamedTuple):
    """Any of `closers` closes the innermost open one of `openers`, so that [0, 1) is a group."""

    openers: Container[str]
    closers: Container[str]


#: The closer that matches each opener in a formula.
CLOSING_BRACKETS = frozendict({"(": ")", "[": "]", r"\{": r"\}", "{": "}", r"\langle": r"\rangle"})

BRACKETS = Delimiters(frozenset(CLOSING_BRACKETS), frozenset(CLOSING_BRACKETS.values()))
BRACES = Delimiters({"{"}, {"}"})


def iter_groups(texts: Iterable[str], delimiters: Delimiters) -> Iterator[tuple[int, int]]:
    """Yield the indices in `texts` of the opener and the closer of each group, as it closes."""
    (openers, closers), stack = delimiters, []
    for index, text in enumerate(texts):
        if text in openers:
            stack.append(index)
        elif text in closers and stack:
            yield stack.pop(), index


def find_closer(texts: Iterable[str], delimiters: Delimiters = BRACES) -> int | None:
    """Return the index of the closer of the first of `texts`, or None. It consumes no further."""
    for opener, closer in iter_groups(texts, delimiters):
        if opener == 0:
            return closer
    return None


class TokenTree:
    """The groups of a sequence of token `texts`. A node is the index of a leaf or of an opener."""

    def __init__(self, texts: Sequence[str], delimiters: Delimiters = BRACKETS) -> None:
        #: The index of the closer of each closed group.
        self.closers = closers = dict(iter_groups(texts, delimiters))
        #: The nodes outside all groups.
        self.roots: list[int] = []
        roots, unclosed, unopened, index = self.roots, [], [], 0
        while index < len(texts):
            roots.append(index)
            if index in closers:
                index = closers[index]
            elif texts[index] in delimiters.closers:
                unopened.append(index)
            elif texts[index] in delimiters.openers:
                unclosed.append(index)
            index += 1
        #: Whether every delimiter belongs to a closed group.
        self.is_well_nested = not (unclosed or unopened)
        #: Whether there are as many openers as closers, as in ]0, 1[ too.
        self.is_balanced = len(unclosed) == len(unopened)
        if unclosed and not self.is_balanced:  # An unclosed group extends to the end.
            del self.roots[self.roots.index(unclosed[0]) + 1 :]


def list_root_tokens(tokens: Sequence[Token], delimiters: Delimiters = BRACKETS) -> list[Token]:
    """Return the `tokens` outside all groups, and the opener of each outermost group."""
    return [tokens[index] for index in TokenTree(list_texts(tokens), delimiters).roots]


def split_tokens(tokens: list[Token], separators: Container[str]) -> list[list[Token]]:
    """Split `tokens` at the `separators` that are outside all brackets, and drop those."""
    texts = list_texts(tokens)
    cuts = [index for index in TokenTree(texts).roots if texts[index] in separators]
    return [tokens[start + 1 : end] for start, end in pairwise([-1, *cuts, len(tokens)])]
