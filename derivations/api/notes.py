"""`write_notes`: load a source, check it, and write its notes if no step fails."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from derivations.api.scripts import BUNDLED_SCRIPTS, load_derivations
from derivations.argument import Argument, Step
from derivations.checker.driver import check_steps, list_problems
from derivations.diagnostics.diagnostic import FAILING_VERDICTS, Diagnostic
from derivations.errors import UsageError, VerificationError
from derivations.frontend.errors import SourceError
from derivations.notes.blocks import Block, Heading
from derivations.notes.builder import DisplayBuilder
from derivations.notes.from_code import build_code_blocks
from derivations.notes.from_document import build_document_blocks
from derivations.notes.renderers import RENDERERS, render_latex, render_latex_fragment
from derivations.notes.restyling import restyle_blocks
from derivations.reports.terminal import format_diagnostic
from derivations.workspace.runner import Workspace

_TRANSPOSE_MARKS = frozendict(top=r"\top", T="T", sans=r"\mathsf{T}", prime="'")
_VECTOR_STYLES = ("bold", "arrow", "plain")


class _Part(NamedTuple):
    """One derivation or document of a source."""

    argument: Argument
    build_blocks: Callable[[DisplayBuilder], Iterable[Block]]


def write_notes(
    source: Any,
    output: str | os.PathLike[str],
    *,
    fragment: bool = False,
    vectors: str | None = None,
    transpose: str | None = None,
) -> None:
    """Write to `output` the notes of `source`: a Derivation, a bundled name, or a file.

    `fragment` omits the LaTeX preamble. `vectors` and `transpose` replace the author's notation.
    """
    output, workspace = Path(output), Workspace()
    if (render := RENDERERS.get(output.suffix.lower())) is None:
        raise UsageError(f"{output}: the output must end in .tex, .md or .ipynb")
    if fragment and render is not render_latex:
        raise UsageError("--fragment needs a .tex output")
    for choice, choices in ((vectors, _VECTOR_STYLES), (transpose, _TRANSPOSE_MARKS)):
        if choice and choice not in choices:
            raise UsageError(f"{choice!r} is not one of: {', '.join(choices)}")
    parts = _load_parts(source, output, workspace)
    blocks = _build_blocks(parts, vectors, _TRANSPOSE_MARKS.get(transpose or ""))
    argument = parts[0].argument
    title = argument.title if argument.is_code and not parts[1:] else Path(source).stem
    if not argument.is_code and blocks and isinstance(blocks[0], Heading):
        title, blocks = blocks[0].text, blocks[1:]
    try:
        workspace.file_system.write_text(
            output, (render_latex_fragment if fragment else render)(title, blocks)
        )
    except OSError as error:
        raise UsageError(f"{output}: cannot be written: {error.strerror}") from None


def _load_parts(source: Any, output: Path, workspace: Workspace) -> list[_Part]:
    """Load `source`; raise `UsageError` if that fails, or if `output` is one of its files."""
    if not isinstance(source, str | os.PathLike):
        return [_Part(source.argument, partial(build_code_blocks, source.argument))]
    path, is_output = os.fspath(source), partial(workspace.file_system.is_same_file, output)
    if is_output(path):
        raise UsageError(f"{output} is the source, and is not overwritten")
    if path in BUNDLED_SCRIPTS or path.endswith(".py"):
        try:
            return [
                part
                for derivation in load_derivations(path)
                for part in _load_parts(derivation, output, workspace)
            ]
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from None
    try:
        document = workspace.load_document(path)
    except SourceError as error:
        raise UsageError(f"{path}: {error}") from None
    if any(map(is_output, document.includes.visited_paths)):
        raise UsageError(f"{output} is part of the source, and is not overwritten")
    return [_Part(document.build_argument(), partial(build_document_blocks, document))]


def _build_blocks(
    parts: list[_Part], vectors: str | None, transpose_mark: str | None
) -> list[Block]:
    """Check `parts` and return their blocks, numbered throughout. Several get a heading each."""
    blocks: list[Block] = []
    display_count = 0
    for argument, build_blocks in parts:
        diagnostics = check_steps(argument)
        if failures := "\n".join(_describe_failures(argument, diagnostics)):
            advice = "Correct these steps, or mark them as expected to print an erratum"
            raise VerificationError(f"no notes were written. {advice}:\n{failures}")
        style = argument.style._replace(
            vectors=vectors, transpose=transpose_mark or argument.style.transpose
        )
        builder = DisplayBuilder(diagnostics, style, display_count)
        sides = [
            side for step in diagnostics.values() if step.equation for side in step.equation.sides
        ]
        blocks += [Heading(argument.title)] if parts[1:] else []
        blocks += restyle_blocks(list(build_blocks(builder)), sides, argument.style, style)
        display_count = builder.display_count
    return blocks


def _describe_failures(argument: Argument, diagnostics: dict[Step, Diagnostic]) -> Iterator[str]:
    for diagnostic in diagnostics.values():
        if diagnostic.is_failure or (argument.is_code and not diagnostic.equation):
            yield format_diagnostic(diagnostic)
        elif diagnostic.suppressed_verdict in FAILING_VERDICTS:
            yield f"{diagnostic.location}: it is ignored, but {diagnostic.suppressed_verdict}"
    for problem in list_problems(argument, diagnostics):
        if problem.level != "warning":
            yield f"{problem.location}: {problem.message}"
