"""Apply a chosen style to the formulas that are not printed from terms, such as those in prose."""

import re
from collections.abc import Iterable

from derivations.errors import UsageError
from derivations.notes.blocks import Block, Math, Paragraph, Verbatim
from derivations.terms.latex_style import LatexStyle
from derivations.terms.symbols import Symbol
from derivations.terms.term import Term
from derivations.terms.traversal import traverse_preorder

# The letters in these are not symbols.
_NON_SYMBOLS = r"\\(?:text\w*|math\w+|operatorname|begin|end)\{[^{}]*\}|_\{[^{}]*\}|_\w|\\[A-Za-z]+"


def restyle_blocks(
    blocks: list[Block], terms: Iterable[Term], old_style: LatexStyle, new_style: LatexStyle
) -> list[Block]:
    """Respell the transposes and the symbols of `terms` in `blocks`, in `new_style`."""
    if not (replacements := _collect_replacements(terms, old_style, new_style)):
        return blocks
    spellings = map(_build_pattern, sorted(replacements, key=len, reverse=True))
    pattern = re.compile("|".join([*spellings, _NON_SYMBOLS]))

    def replace_match(match: re.Match[str]) -> str:
        new = replacements.get(match[0], match[0])
        # A bare letter must not merge with an adjacent command.
        return f" {new} " if new != match[0] and new[-1].isalpha() else new

    def restyle_block(block: Block) -> Block:
        if isinstance(block, Verbatim):
            return block._replace(latex=pattern.sub(replace_match, block.latex))
        if isinstance(block, Paragraph):
            inlines = [
                Math(pattern.sub(replace_match, i.latex)) if isinstance(i, Math) else i
                for i in block.inlines
            ]
            return block._replace(inlines=inlines)
        return block

    return list(map(restyle_block, blocks))


def _collect_replacements(
    terms: Iterable[Term], old_style: LatexStyle, new_style: LatexStyle
) -> dict[str, str]:
    """Map each old spelling to its new one, and each new one to itself; reject a collision."""
    old_spellings: dict[str, str] = {}
    replacements: dict[str, str] = {}
    for symbol in (term for term in traverse_preorder(*terms) if isinstance(term, Symbol)):
        old, new = old_style.format_symbol(symbol), new_style.format_symbol(symbol)
        if old_spellings.setdefault(new, old) != old:
            raise UsageError(f"in this style, {old_spellings[new]} and {old} would both be {new}")
        if old != new:
            replacements |= {new: new, old: new}
    if (mark := new_style.transpose) != old_style.transpose and old_style.transpose != "'":
        spellings = (f"^{old_style.transpose}", f"^{{{old_style.transpose}}}")
        replacements |= dict.fromkeys(spellings, mark if mark == "'" else f"^{{{mark}}}")
    return replacements


def _build_pattern(spelling: str) -> str:
    """Return a regex for `spelling` that does not match the prefix of a longer command."""
    ends_in_command = re.search(r"\\[A-Za-z]+$", spelling)
    return re.escape(spelling) + ("(?![A-Za-z])" if ends_in_command else "")
