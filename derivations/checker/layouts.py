"""Detect a document that uses both the numerator and the denominator layout."""

from derivations.diagnostics.diagnostic import CONFIRMED_VERDICTS, Diagnostic
from derivations.source import FileDiagnostic


def find_mixed_layouts(diagnostics: list[Diagnostic]) -> list[FileDiagnostic]:
    """Return a warning at the first of `diagnostics` whose layout differs from an earlier one's."""
    first_of_kind: dict[str, Diagnostic] = {}
    for diagnostic in diagnostics:
        if diagnostic.layout and diagnostic.verdict in CONFIRMED_VERDICTS:
            kind, layout = diagnostic.layout
            first = first_of_kind.setdefault(kind, diagnostic)
            if first.layout != diagnostic.layout:
                message = f"this is in {layout} layout, and {first.location.line_label} is not"
                return [FileDiagnostic(diagnostic.location, message, "warning")]
    return []
