"""Run the stages of the document frontend, from the sources of one document to an `Argument`."""

from collections.abc import Iterator
from functools import cached_property

from derivations.argument import Argument, Step
from derivations.config import Config
from derivations.frontend.document.directives import apply_directives
from derivations.frontend.document.includes import IncludeCache, IncludeResolver
from derivations.frontend.document.loader import Source
from derivations.frontend.elaborator.symbol_table import SymbolTable
from derivations.frontend.events.narrative import Narrative
from derivations.frontend.prose import english
from derivations.frontend.prose.outline import Outline
from derivations.frontend.surveying.survey import Survey
from derivations.terms.latex_style import LatexStyle
from derivations.terms.term import Term


class Document:
    """The document at `name` with `sources`, scanned into formulas and sentences under `config`."""

    def __init__(
        self, name: str, sources: list[Source], config: Config, cache: IncludeCache
    ) -> None:
        self.name, self.config = name, config
        self.includes = IncludeResolver(name, sources, config.macro_files, cache)
        self.outline = Outline(sources, self.includes, config.declarations)
        #: Each step with the number of its formula, set by `build_argument`.
        self.steps: list[tuple[int, Step]] = []

    def build_argument(self) -> Argument:
        """Parse and elaborate the formulas, and return their steps with the assumptions between."""
        outline, survey = self.outline, Survey(self.outline)
        narrative = Narrative(outline, survey, _choose_layout(survey, self.config.layout))
        events, symbols, self.steps = narrative.events(), narrative.symbols, narrative.chains.steps
        habits = survey.habits
        transpose = habits.transpose_mark or ("'" if habits.has_primed_matrix else r"\top")
        bindings = (binding for key in symbols.keys for binding in symbols.get_bindings(key))
        declared: set[Term] = {
            binding.symbol for binding in bindings if binding.is_declared and binding.symbol
        }
        return Argument(
            self.name,
            events,
            outline.problems + apply_directives(outline.comments, self.steps),
            LatexStyle(transpose, None, narrative.chains.differential),
            is_short=outline.is_short,
            declared=declared,
            introduced=_collect_introduced_symbols(outline, symbols) - declared,
            random=_collect_random_letters(outline),
            mentioned=_MentionedProperties(outline.text),
        )


def _choose_layout(survey: Survey, default_layout: str) -> str:
    """Return the layout that the text states, or else `default_layout`."""
    stated = [layout for layout in ("numerator", "denominator") if survey.says(layout)]
    if len(stated) == 1:
        return stated[0]
    if default_layout and not stated:
        return default_layout
    return "gradient shape" if survey.says("gradient shape") else ""


def _collect_introduced_symbols(outline: Outline, symbols: SymbolTable) -> set[Term]:
    names = {
        declaration.subject.full_key
        for sentence in outline.sentences
        for formula, declaration in sentence.declared
        if formula.is_inline and not declaration.defined
    }
    return {
        binding.symbol for name in names for binding in symbols.get_bindings(name) if binding.symbol
    }


def _collect_random_letters(outline: Outline) -> frozenset[str]:
    return frozenset(
        letter.base.lower()
        for formula in outline.formulas
        if formula.has_signs
        for s in formula.statements
        if s.signs[:1] == [r"\sim"] and s.sides[0] and (letter := s.sides[0][0].letter)
    )


class _MentionedProperties:
    """The properties that `text` mentions. They are computed only if a step fails."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def names(self) -> list[str]:
        is_foreign = english.is_foreign(self.text)  # Then any property may be mentioned.
        suggestions = english.SUGGESTIONS.items()
        return sorted(
            n for n, words in suggestions if is_foreign or english.occur(words, self.text)
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)
