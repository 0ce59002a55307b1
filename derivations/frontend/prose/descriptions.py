"""Attach the words of a sentence, such as "symmetric", to the symbols that it names."""

import re
from typing import NamedTuple

from derivations.frontend.latex.lexer import Token, format_tokens, list_texts
from derivations.frontend.prose import english
from derivations.frontend.prose.declarations import Declaration, Sizes, sizes_of, space_of
from derivations.frontend.prose.formulas import Formula

#: A declaration, and the formula that names its subject.
Declared = tuple[Formula, Declaration]

_LISTED = re.compile(r" ?(?:,|and|, and|、|和) ?")
_PLURAL_VERB = re.compile(r"(?: of the \w+)? (?:be|are) ")


class _Group(NamedTuple):
    """A list of subjects such as "A, B and C", and where it stands in the sentence."""

    formulas: list[Formula]
    start: int
    end: int


class _Description(NamedTuple):
    attributes: set[str]
    denied: set[str]
    sizes: Sizes | None

    def of(self, old: Declaration) -> Declaration:
        if not any(self):
            return old
        return old._replace(
            attributes=old.attributes | self.attributes,
            denied=old.denied | self.denied,
            sizes=self.sizes if old.sizes is None else old.sizes,
        )


def described(text: str, formulas: list[Formula]) -> list[Declared]:
    """`formulas` has all those of the document, by their numbers."""
    groups = _groups(text, formulas)
    found: list[Declared] = []
    start, is_waiting = 0, False
    for number, group in enumerate(groups):
        limit = groups[number + 1].start if number + 1 < len(groups) else len(text)
        before = text[start : group.start]
        after = _predicate(text[group.end : limit], is_last=limit == len(text))
        adjectives, predicate = _read(_adjectives(before), formulas), _read(after, formulas)
        own = [(f, predicate.of(adjectives.of(d))) for f in group.formulas for d in f.declarations]
        if is_waiting and _LISTED.fullmatch(before) and _PLURAL_VERB.match(after):
            earlier = groups[number - 1]
            is_certain = " are " in after or text.endswith("let ", 0, earlier.start)
            count = len(earlier.formulas[-1].declarations)
            if all(_is_square(d) for _, d in own):
                found[-count:] = [
                    (f, _sharing(d, predicate, after, is_certain)) for f, d in found[-count:]
                ]
        found += own
        start, is_waiting = group.end + len(after), not after
    return found


def _is_square(declaration: Declaration) -> bool:
    sizes = declaration.sizes or ()
    return len(sizes) == 2 and sizes[0] == sizes[1]


def _sharing(earlier: Declaration, predicate: _Description, words: str, sure: bool) -> Declaration:
    """In "let A ∈ R^{n×n} and B ∈ R^{m×m} be symmetric", the adjective may cover both."""
    if not _is_square(earlier):
        return earlier
    if sure:
        return predicate.of(earlier)
    return earlier.being("described") if english.STRUCTURE.search(words) else earlier


def _groups(text: str, formulas: list[Formula]) -> list[_Group]:
    groups: list[_Group] = []
    for match in english.FORMULA.finditer(text):
        formula, (start, end) = formulas[int(match[1])], match.span()
        before, after = text[max(0, start - 30) : start], text[end : end + 20]
        if (
            not formula.declarations
            or _is_size(before, after)
            or before.endswith(("-by-", "⟧ by "))
        ):
            continue
        if groups and _LISTED.fullmatch(text, groups[-1].end, start) and _is_open(text, groups):
            groups[-1].formulas.append(formula)
            groups[-1] = groups[-1]._replace(end=end)
        else:
            groups.append(_Group([formula], start, end))
    return groups


def _is_size(before: str, after: str) -> bool:
    return before.endswith(english.BEFORE_SIZE) or bool(english.AFTER_SIZE.match(after))


def _is_open(text: str, groups: list[_Group]) -> bool:
    """Whether a list may go on. In "... the entries of A and b", b may start the next clause."""
    last = groups[-1].formulas[-1].declarations
    is_bare = all(d.sizes is None and not d.bounds and not d.defined for d in last)
    return is_bare and not (len(groups) > 1 and text.endswith(" of ", 0, groups[-1].start))


def _adjectives(before: str) -> str:
    """The words before a subject, from the start of their clause."""
    joined = before.replace("symmetric and", "symmetric &&&").replace("symmetric,", "symmetric&")
    opening = english.CLAUSE_START.match(joined)
    return before[opening.end() if opening else 0 :][-80:]


def _predicate(after: str, is_last: bool) -> str:
    """The words after a subject that describe it."""
    if not (copula := english.COPULA.match(after)):
        return ""
    if end := english.CLAUSE_END.search(after, copula.end()):
        return after[: end.start()]
    if is_last:
        return after
    # Before another symbol, the words after the last "and" or comma are that symbol's.
    if (cut := max(map(after.rfind, (" and ", ", ", " with ", " of ")))) >= 0:
        return after[:cut]
    return "" if after.lstrip(" ,").startswith(("with", "a ", "an ")) else after


def _read(words: str, formulas: list[Formula]) -> _Description:
    attributes: set[str] = set()
    denied: set[str] = set()
    sizes = None
    for match in english.ATTRIBUTE.finditer(words):
        names = english.ATTRIBUTE_NAMES[(match.lastindex or 1) - 1].split("+")
        (denied if english.DENIAL.search(words, 0, match.start()) else attributes).update(names)
    for match in english.FORMULA.finditer(words):
        tokens = _expression(formulas[int(match[1])])
        before, after = words[: match.start()], words[match.end() :]
        if before.endswith("rank "):
            attributes.add(f"rank {format_tokens(tokens)}")
        elif space := space_of(tokens):
            sizes = space[0]
            attributes.update(space[1])
        elif before.endswith(("-by-", " by ")) and sizes:
            sizes += sizes_of(tokens)
        elif r"\times" in list_texts(tokens) or _is_size(before, after):
            sizes = sizes_of(tokens)
    if sizes and len(sizes) == 1 and "matrix" in attributes:
        sizes = sizes * 2 if "square" in attributes else None
    return _Description(attributes, denied, sizes if sizes and len(sizes) < 3 else None)


def _expression(formula: Formula) -> list[Token]:
    """Its tokens, if it has no relation sign."""
    statements = formula.statements
    return statements[0].sides[0] if len(statements) == 1 and not statements[0].relations else []
