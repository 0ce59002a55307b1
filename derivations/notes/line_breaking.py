"""Break a display into rows that fit the page."""

import re
from collections.abc import Callable
from itertools import pairwise

from derivations.frontend.latex.token_tree import BRACES, Delimiters, TokenTree
from derivations.notes.blocks import ChainStep, Display, Inline
from derivations.notes.widths import MAX_WIDTH, estimate_width
from derivations.terms.latex_printer import LatexPrinter, Precedence
from derivations.terms.latex_style import LatexStyle
from derivations.terms.operators import Operator
from derivations.terms.term import Term

#: The indent of a continuation row, and the widest chunk that needs no breaking.
_INDENT_WIDTH, _MAX_CHUNK_WIDTH = 4, MAX_WIDTH - 8
#: A \left cannot span rows.
_FIXED_SIZE_DELIMITERS = frozendict({r"\left": r"\Bigl", r"\right": r"\Bigr"})
_GROUPS = Delimiters({"{", r"\left", r"\begin"}, {"}", r"\right", r"\end"})
_GROUPS_AND_BRACKETS = Delimiters(
    {"{", r"\left", r"\begin", "(", "["}, {"}", r"\right", r"\end", ")", "]"}
)


def split_term(term: Term, style: LatexStyle) -> list[str]:
    """Return `term` in `style` as chunks: its summands, or the factors of an overlong product."""
    printer = LatexPrinter(term, style)
    summands = printer.format_summands(term)
    if term.operator is Operator.MULTIPLY and estimate_width(summands[0]) > _MAX_CHUNK_WIDTH:
        return [printer.format_term(factor, Precedence.CALL) for factor in term.args]
    return [chunk for summand in summands for chunk in _split_overlong(summand)]


def _split_overlong(latex: str) -> list[str]:
    """If `latex` is too wide for a row, split it at the signs inside its brackets."""
    if estimate_width(latex) <= _MAX_CHUNK_WIDTH:
        return [latex]
    texts, chunks = re.findall(r"\\(?:left|right)\b|\\.| [-+] |.", latex), [""]
    roots = set(TokenTree(texts, BRACES).roots)
    for index, text in enumerate(texts):
        if index in roots and text in (" + ", " - "):
            chunks.append(text.lstrip())
        else:
            chunks[-1] += _FIXED_SIZE_DELIMITERS.get(text, text) if index in roots else text
    return chunks


def wrap_chunks(chunks: list[str], max_width: float) -> list[str]:
    """Join `chunks` greedily into rows of at most `max_width`."""
    rows = [chunks[0]]
    for chunk in chunks[1:]:
        if estimate_width(f"{rows[-1]} {chunk}") <= _compute_row_limit(rows, max_width):
            rows[-1] += f" {chunk}"
        else:
            rows.append(chunk if chunk[0] in "+-" else rf"\cdot {chunk}")
    return rows


def _compute_row_limit(rows: list[str], max_width: float) -> float:
    """Return the width that the last of `rows` may have."""
    return max_width - _INDENT_WIDTH if len(rows) > 1 else max_width


def _estimate_reason_width(step: ChainStep) -> float:
    letter_count = sum(len(inline) if isinstance(inline, str) else 4 for inline in step.reason)
    return 0.95 * letter_count + 5 if letter_count else 0


def _estimate_side_width(step: ChainStep) -> float:
    return estimate_width(" ".join(step.chunks))


def _needs_own_row(left_width: float, steps: list[ChainStep]) -> bool:
    """Return whether a left side of `left_width` in the first row would force `steps` to break."""
    max_width = MAX_WIDTH - 3 - left_width
    if len(steps) == 1 and _estimate_side_width(steps[0]) <= max_width:
        return False
    chunk_width = max(estimate_width(chunk) for step in steps for chunk in step.chunks)
    step_width = max(_estimate_side_width(step) + _estimate_reason_width(step) for step in steps)
    return chunk_width + _INDENT_WIDTH > max_width or (
        step_width > max_width and left_width > MAX_WIDTH / 4
    )


def _indent_rows(rows: list[str], indent: str = "") -> list[str]:
    return [rf"&{indent}\qquad {row}" for row in rows]


def break_display(display: Display, format_reason: Callable[[list[Inline]], str]) -> list[str]:
    """Return the rows of `display`. Its reasons form a column if all fit in one."""
    left, steps = " ".join(display.left_chunks), display.steps
    left_width, side_width = estimate_width(left), max(map(_estimate_side_width, steps))
    if _needs_own_row(left_width, steps):
        first, *others = wrap_chunks(display.left_chunks, MAX_WIDTH - _INDENT_WIDTH)
        rows, indent = [f"&{first}", *_indent_rows(others)], r"\quad "
        max_width, side_width = MAX_WIDTH - 5, max(side_width, left_width)
    else:
        rows, indent, max_width = [], "", MAX_WIDTH - 3 - left_width
    has_reason_column = (
        len(steps) > 1 and side_width + max(map(_estimate_reason_width, steps)) <= max_width
    )
    for number, step in enumerate(steps, 1):
        lines = wrap_chunks(step.chunks, max_width)
        prefix = "" if rows else f"{left} "
        rows += [f"{prefix}&{indent}{step.sign} {lines[0]}", *_indent_rows(lines[1:], indent)]
        if number == len(steps):
            rows[-1] += display.punctuation
        if not step.reason:
            continue
        if has_reason_column:
            rows[-1] += rf" &&\quad {format_reason(step.reason)}"
        elif estimate_width(lines[-1]) + _estimate_reason_width(step) <= _compute_row_limit(
            lines, max_width
        ):
            rows[-1] += rf" \qquad {format_reason(step.reason)}"
        else:
            rows += _indent_rows([format_reason(step.reason)], indent)
    return rows


def break_latex(latex: str) -> str:
    """Return the author's display `latex`, with its rows broken at signs if they are too wide."""
    content = latex.removeprefix(r"\begin{aligned}").removesuffix(r"\end{aligned}")
    rows = [
        re.sub(r"^\\\\(\[[^]]*\])?", "", row).strip() for row in _split_before(content, {"\\\\"})
    ]
    rows = list(filter(None, rows))
    if r"\begin" in content:  # Matrices and cases keep the author's layout.
        needs_environment = content == latex and bool(_split_before(latex, {"&", "\\\\"})[1:])
        rows = [latex]
    else:
        sides = [row.partition("&") for row in rows]
        width = max((estimate_width(left) for left, _, _ in sides), default=0)
        width += max((estimate_width(right.replace("&", "")) for _, _, right in sides), default=0)
        if width > MAX_WIDTH:
            rows = [part for row in rows for part in _break_row(row.replace("&", " "))]
        needs_environment = bool(rows[1:]) or "&" in content
    body = r" \\ ".join(rows)
    return rf"\begin{{aligned}} {body} \end{{aligned}}" if needs_environment else body


def _break_row(row: str) -> list[str]:
    left, *sides = _split_before(row, {"=", r"\quad", r"\qquad"}, _GROUPS_AND_BRACKETS)
    if left.endswith(":") and sides:
        left, sides[0] = left[:-1], ":" + sides[0]
    rows: list[str] = []
    for side in filter(str.strip, [left, *sides]):
        first, *others = wrap_chunks(
            list(filter(None, _split_before(side.strip(), {"+", "-"}))), MAX_WIDTH - 6
        )
        rows += [f"&{first}" if side is left else rf"&\quad {first}", *_indent_rows(others)]
    return rows


def _split_before(latex: str, separators: set[str], delimiters: Delimiters = _GROUPS) -> list[str]:
    """Split `latex` before each of `separators` that is outside all groups of `delimiters`."""
    texts = re.findall(r"\\[A-Za-z]+|\\.|[_^][-+]|.", latex, re.DOTALL)
    cuts = [index for index in TokenTree(texts, delimiters).roots if texts[index] in separators]
    return ["".join(texts[start:end]) for start, end in pairwise([0, *cuts, len(texts)])]
