"""The options that the renderers share."""

from typing import NamedTuple

from derivations.diagnostics.diagnostic import Diagnostic


class Options(NamedTuple):
    has_color: bool = False
    #: "failures"; "unchecked" to list those steps too; or "all", with the result of each check.
    show: str = "failures"

    def is_listed(self, diagnostic: Diagnostic) -> bool:
        is_selected = self.show in ("all", diagnostic.verdict) or diagnostic.is_failure
        return is_selected and not diagnostic.ignored


DEFAULT_OPTIONS = Options()
