"""Go through the sentences in order, and collect the events that they make."""

from collections.abc import Iterator

from derivations.argument import Assume, Break, Cue, Event, Release, Retract, SetToZero, Step
from derivations.frontend.elaborator.declarations import apply_declaration
from derivations.frontend.elaborator.name_resolution import NameResolver
from derivations.frontend.elaborator.symbol_table import Binding, SymbolTable
from derivations.frontend.events import assumptions, implications
from derivations.frontend.events.chains import Chains, Pending, obscured
from derivations.frontend.events.links import Context
from derivations.frontend.latex.syntax_tree import SyntaxNode
from derivations.frontend.prose import english
from derivations.frontend.prose.declarations import Declaration, parsed
from derivations.frontend.prose.formulas import Formula
from derivations.frontend.prose.outline import Outline
from derivations.frontend.prose.sentences import Sentence
from derivations.frontend.surveying.survey import Survey
from derivations.logic.propositions import Constraint


class Narrative:
    def __init__(self, outline: Outline, survey: Survey, layout: str) -> None:
        self.outline, self.survey, self.symbols = outline, survey, SymbolTable()
        self.context, self.chains = Context(layout, set()), Chains()
        #: What holds from the start, and what ends with the paragraph.
        self._implied: list[Pending] = []
        self._temporary: list[Pending] = []
        #: The events of each sentence. A later sentence may add to the opening of an earlier one.
        self._opening: list[Pending] = []
        self._body: list[Pending] = []
        self._parts = [self._opening]
        for sentence in outline.sentences:
            self._read(sentence)

    def events(self) -> list[Event]:
        """Every shape is now as known as it will be, so the terms can be built."""
        symbols = self.symbols
        for key in symbols.keys:
            for meaning in symbols.get_bindings(key):
                symbols.resolve_symbol(meaning)
        symbols.unifier.commit_changes()
        events = [event for part in self._parts for event in _made(part)]
        symbols.unifier.commit_changes()
        implied = list(_made(self._implied))
        for event in events:
            if isinstance(event, Step) and event.reading:
                implied += implications.of_densities(event.reading, event.place)
        if self.outline.formulas:
            implied += implications.of_bars(symbols, self.outline.formulas[0].place)
        return implied + events

    def _view(self, formula: Formula, time: int | None = None) -> NameResolver:
        time = formula.number if time is None else time
        return NameResolver(self.survey, self.symbols, time, formula.section)

    def _read(self, sentence: Sentence) -> None:
        start: list[Pending] = [Break(sentence.starts_section)]
        goes_on = not sentence.starts_paragraph or sentence.text.startswith(english.GOES_ON)
        if sentence.starts_section or not goes_on:
            start, self._temporary = start + self._temporary, []
        opening: list[Pending] = []
        self._body = []
        self._parts += [start, opening, self._body]
        if sentence.starts_section:
            self._opening = opening
            self.context = Context(self.context.layout, self.context.symmetric)
        if sentence.formulas:
            self._declarations(sentence)
            self._variables(sentence)
            self._expressions(sentence)
            self._opening = opening
        self._steps(sentence)

    def _steps(self, sentence: Sentence) -> None:
        text, hoisted = sentence.text, self._hoisted(sentence)
        zeros = [match.start() for match in english.ZERO.finditer(text)]
        for formula in [
            *hoisted.values(),
            *(f for f in sentence.formulas if f.number not in hoisted),
        ]:
            while zeros and zeros[0] < text.index(f"⟦{formula.number}⟧"):
                self._body.append(SetToZero(formula.place))
                zeros.pop(0)
            if formula.error or formula.has_signs:
                time = sentence.formulas[0].number if formula.number in hoisted else None
                self._body += self.chains.read(formula, self._view(formula, time), self.context)
        if zeros and self.outline.formulas:
            steps = self.chains.steps
            self._body.append(
                SetToZero((steps[-1][1] if steps else self.outline.formulas[0]).place)
            )

    def _hoisted(self, sentence: Sentence) -> dict[int, Formula]:
        """A definition after "where" is in force in the formula that it follows."""
        if not (clause := english.WHERE.search(sentence.text)):
            return {}
        defining = {f.number for f, declaration in sentence.declared if declaration.defined}
        defining.update(self.survey.functions.values())
        late = self._formulas_in(sentence.text[clause.end() :])
        return {
            f.number: f for f in late if f.number in defining and f.cue in (Cue.DEFINES, Cue.PROSE)
        }

    def _formulas_in(self, words: str) -> list[Formula]:
        return [self.outline.formulas[int(number)] for number in english.FORMULA.findall(words)]

    def _declarations(self, sentence: Sentence) -> None:
        if not sentence.declared:
            return
        names, place = self._view(sentence.formulas[0]), sentence.formulas[0].place
        supposing, related = bool(english.SUPPOSITION.search(sentence.text)), []
        for formula, declaration in sentence.declared:
            meaning = self._declare(declaration, formula, names, supposing)
            if meaning and declaration.attributes & assumptions.EQUATIONS:
                related.append((declaration, meaning))
        if related:
            term = self.symbols.resolve_symbol
            self._body.append(
                lambda: assumptions.equations([(d, term(m)) for d, m in related], place)
            )

    def _declare(
        self, declaration: Declaration, formula: Formula, names: NameResolver, supposing: bool
    ) -> Binding | None:
        meaning, is_again = apply_declaration(declaration, names)
        if meaning is None:
            if declaration.bounds:
                self._body += assumptions.size_order(declaration, self.survey.sizes, formula.place)
            return None
        term, is_afresh = self.symbols.resolve_symbol, is_again and supposing
        if formula.is_quantified:
            self._body.append(lambda: [Release(term(meaning))])
        if not (is_afresh or declaration.attributes or declaration.bounds or declaration.denied):
            return meaning
        if declaration.attributes & {"symmetric", "positive definite", "covariance"}:
            self.context.symmetric.add(meaning)
        place, is_case = formula.place, formula.cue is Cue.CASE
        self._implied.append(lambda: implications.of_roles(declaration, term(meaning), place))
        self._body.append(
            lambda: assumptions.stated(declaration, term(meaning), place, is_afresh, is_case)
        )

        def hypotheses() -> Iterator[Constraint]:
            return assumptions.hypotheses(declaration, term(meaning))

        if not supposing:  # "Here A is symmetric" also covers the sentence before.
            self._opening.insert(0, lambda: [Assume(h, place) for h in hypotheses()])
        if is_case:  # "If A is symmetric" holds to the end of its paragraph.
            self._temporary.append(lambda: map(Retract, hypotheses()))
        return meaning

    def _variables(self, sentence: Sentence) -> None:
        """What varies, what is held fixed, and what a dropped constant is free of."""
        text = sentence.text
        varies, fixed = english.VARIES.search(text), english.FIXED.search(text)
        increments: tuple[SyntaxNode, ...] = ()
        if not varies and (fixed or english.PERTURBS.search(text)):
            increments = tuple(n for f in sentence.formulas if f.is_inline for n in _increments(f))
        if varies or fixed or increments:
            self.context = self.context._replace(
                varying=self._names_in(varies[1]) if varies else increments,
                fixed=self._names_in(fixed[0]) if fixed else (),
            )
        if match := english.FUNCTION_OF.search(text):
            self.context = self.context._replace(function_of=self._names_in(match[0]))

    def _names_in(self, words: str) -> tuple[SyntaxNode, ...]:
        trees = (parsed(s.sides[0]) for f in self._formulas_in(words) for s in f.statements)
        return tuple(tree for tree in trees if tree and tree.kind == "name")

    def _expressions(self, sentence: Sentence) -> None:
        """What is said of distributions, and of expressions such as AB."""
        for formula in (formula for formula in sentence.formulas if formula.has_signs):
            for statement in formula.statements:
                for declaration in implications.of_distributions(statement):
                    self._declare(declaration, formula, self._view(formula), supposing=False)
        for match in english.TIED.finditer(sentence.text):
            formula = self.outline.formulas[int(match[1])]
            bare = [s.sides[0] for s in formula.statements if not s.relations]
            if bare and (tree := parsed(bare[0])) and tree.kind != "name":
                tokens = formula.statements[0].sides[0]
                self._body.append(
                    obscured(tokens, formula, self._view(formula), "says something of")
                )


def _made(pending: list[Pending]) -> Iterator[Event]:
    for item in pending:
        if callable(item):
            yield from item()
        else:
            yield item


def _increments(formula: Formula) -> Iterator[SyntaxNode]:
    """The X of each dX or δX that ends a side."""
    for side in (side for statement in formula.statements for side in statement.sides):
        signs = [k for k, t in enumerate(side) if t.letter and t.letter.base in ("d", r"\delta")]
        if signs and (signs[-1] == 0 or side[signs[-1] - 1].text == "+"):
            if (node := parsed(side[signs[-1] + 1 :])) and node.kind == "name":
                yield node
