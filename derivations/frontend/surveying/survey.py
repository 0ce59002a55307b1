"""A first pass over the whole document: how each name is used, and so what kind of thing it is."""

from collections import defaultdict

from derivations.argument import Cue
from derivations.frontend.errors import ParseError
from derivations.frontend.latex.choices import Choices
from derivations.frontend.latex.lexer import Token, list_texts
from derivations.frontend.latex.parser.dialect import Dialect
from derivations.frontend.latex.parser.grammar import parse_expression
from derivations.frontend.latex.statements import Statement
from derivations.frontend.latex.syntax_tree import (
    NameKey,
    ScriptedName,
    SyntaxNode,
    list_names,
    list_nodes,
)
from derivations.frontend.limits import MAX_CONSTANT_SIZE
from derivations.frontend.prose import english
from derivations.frontend.prose.declarations import Declaration
from derivations.frontend.prose.formulas import Formula
from derivations.frontend.prose.outline import Outline
from derivations.frontend.surveying.dialects import dialect_of, function_defined_by
from derivations.frontend.surveying.habits import Habits
from derivations.frontend.surveying.usage import Usage, kind_key

_SIZE_LETTERS = frozenset("nmNMdDkK")


class Survey:
    def __init__(self, outline: Outline) -> None:
        self.text = outline.text
        self._conventions: dict[str, bool] = {}
        self.sections: dict[int, Usage] = defaultdict(Usage)
        #: Every name that stands somewhere, and those of vectors and matrices, by `kind_key`.
        self.names: set[NameKey] = set()
        self.large: set[NameKey] = set()
        self.indexed: set[NameKey] = set()
        self.index_letters = set("ijkl")
        self.sizes: set[str] = set()
        #: Names that are defined, differentiated by, or declared: not constants, not sizes.
        self.variables: set[NameKey] = set()
        #: 1 for each name that is declared a vector, and 2 for a matrix.
        self.orders: dict[NameKey, int] = {}
        #: The first formula that defines each name as a function.
        self.functions: dict[NameKey, int] = {}
        #: The syntax of each side that has only one reading, by its formula and its tokens.
        self.trees: dict[tuple[int, int], SyntaxNode | ParseError] = {}
        self.dialects: dict[int, Dialect] = {}
        #: The letters that the formulas so far have used for a differential.
        self.differentials: set[str] = set()

        self.habits = habits = Habits(self._sides(outline.formulas))
        self.declared = set(habits.transposed)
        for sentence in outline.sentences:
            for _, declaration in sentence.declared:
                self._note_declaration(declaration)
        self.prime_transposes = habits.has_gram or (
            not habits.transpose_mark
            and (habits.has_primed_matrix or bool(self.orders) or self.says("prime"))
        )
        scripted = [
            self._note_statement(formula, statement)
            for formula in outline.formulas
            for statement in formula.statements
            if statement.relations and statement.relations[0].text != r"\in"
        ]
        self._settle_large()
        self._settle_indexed(scripted)
        #: Sizes that the text fixes, as in "where n = 2".
        self.fixed = self._fixed_sizes(outline)

    def says(self, convention: str) -> bool:
        if convention not in self._conventions:
            words = english.CONVENTIONS[convention]
            self._conventions[convention] = english.occur(words, self.text)
        return self._conventions[convention]

    def is_large(self, name: NameKey) -> bool:
        is_bold = name.font == "bold" and name in self.names
        return is_bold or name in self.large or name in self.orders

    def is_count(self, side: list[Token]) -> bool:
        """Whether it has only whole numbers, sizes and indices, as 1, ..., n - 1 does."""
        return all(
            text.isdigit()
            or text in ("+", "-", r"\dots")
            or text in self.sizes
            or text in self.index_letters
            for text in list_texts(side)
        )

    def whole_of(self, name: NameKey, count: int) -> NameKey | None:
        """The vector or matrix of which this letter with so many subscripts is an entry."""
        bases = [name.base] if count == 1 else dict.fromkeys([name.base, _capital(name.base)])
        for base in bases:
            for font in dict.fromkeys((name.font, "bold", "")):
                whole = NameKey(base, font, *name[2:])
                if self.is_large(whole) and self.orders.get(whole, 1 + whole.is_capital) == count:
                    return whole
        return None

    def _sides(self, formulas: list[Formula]) -> list[list[Token]]:
        """All but the sets. The functions that they define are noted on the way."""
        sides = []
        for formula in formulas:
            for statement in formula.statements:
                sides += statement.sides[: 1 if statement.signs == [r"\in"] else None]
                if statement.is_equation and (name := function_defined_by(statement.sides[0])):
                    self.functions.setdefault(name, formula.number)
        return sides

    def _note_declaration(self, declaration: Declaration) -> None:
        subject, attributes = declaration.subject, declaration.attributes
        dims = declaration.sizes or ()
        self.sizes.update([s for dim in dims for s in dim or () if isinstance(s, str)])
        if declaration.last:
            self.indexed.add(subject.key)
            self.sizes.add(str(declaration.last))
        is_bounded = declaration.has_numeric_bound and subject.key.base not in _SIZE_LETTERS
        if "size" in attributes:
            self.sizes.add(subject.latex)
        elif subject.key.base == "I" and (len(dims) == 2 or attributes & {"identity", "matrix"}):
            self.large.add(kind_key(subject))
        elif dims or is_bounded or attributes & {"vector", "matrix", "scalar"}:
            self.variables.add(subject.full_key)
            self.declared.add(subject.full_key)
            in_words = 1 if "vector" in attributes else 2 if "matrix" in attributes else 0
            if order := len(dims) - dims.count(()) or in_words:
                self.orders[subject.full_key] = order
                self.large.add(kind_key(subject))

    def _note_statement(self, formula: Formula, statement: Statement) -> list[ScriptedName]:
        """Returns its names that have scripts."""
        scripted = []
        for position, side in enumerate(statement.sides):
            if not side or (tree := self._parsed(formula, side)) is None:
                continue
            if position == 0 and tree.kind == "name" and statement.is_equation:
                is_identity = tree.name.key.base == "I" and self.habits.transpose_mark
                if not (is_identity or self.is_count(statement.sides[1])):
                    self.variables.add(tree.name.full_key)
            nodes = list_nodes(tree)
            self.sections[formula.section].note(nodes)
            for node in nodes:
                self._note_node(node)
                if node.kind == "name" and (node.name.sub or node.name.upper):
                    scripted.append(node.name)
        return scripted

    def dialect(self, formula: Formula) -> Dialect:
        if formula.number not in self.dialects:
            self.dialects[formula.number] = dialect_of(formula, self)
            self.differentials |= self.dialects[formula.number].differentials
        return self.dialects[formula.number]

    def _parsed(self, formula: Formula, side: list[Token]) -> SyntaxNode | None:
        try:
            tree = parse_expression(side, self.dialect(formula), choices := Choices())
        except ParseError as error:
            self.trees[formula.number, id(side)] = error
            return None
        if not choices.option_counts:
            self.trees[formula.number, id(side)] = tree
        return tree

    def _note_node(self, node: SyntaxNode) -> None:
        if node.kind == "name":
            self.names.add(kind_key(written := node.name))
            if written.key.base in ("I", "0", "1") and len(set(written.sub)) == 1:
                if len(size := written.sub[0]) == 1 and size.isalpha() and size not in "ijkl":
                    self.sizes.add(size)
        elif node.kind == "entry":
            self.index_letters.update(p for p in node.parts if len(p) == 1 and p.islower())
        elif node.kind == "derivative":
            self.variables.update(v.name.full_key for v in node.args[1:] if v.kind == "name")
        elif node.kind in ("sum", "prod"):
            index, high = node.bounds.letter, node.bounds.upper
            if index:
                self.index_letters.add(index)
            if high:
                self.sizes.update(name.latex for name in list_names(high) if not name.sub)
            self.indexed.update(name.key for name in list_names(node) if index in name.scripts)

    def _settle_large(self) -> None:
        """The M of (x - Mμ)' is no matrix if a sum runs to it."""
        counts = {NameKey(size) for size in self.sizes} - self.declared
        for usage in self.sections.values():
            for names in (usage.large, usage.likely):
                names -= (names & counts) - usage.square
                self.large |= names

    def _settle_indexed(self, statements: list[list[ScriptedName]]) -> None:
        """Entries have indices. A letter that indexes one name in a formula indexes the others."""
        for key in self.names - self.large:
            count = len(key.sub)
            if set(key.sub) == {"#"} and (key.font != "bold" or count == 2):
                if self.whole_of(name := key._replace(sub=""), count):
                    self.indexed.add(name)
        for names in filter(None, statements):
            letters = {p for w in names if w.key in self.indexed for p in w.scripts}
            letters &= self.index_letters
            self.indexed.update(w.key for w in names if not letters.isdisjoint(w.scripts))

    def _fixed_sizes(self, outline: Outline) -> dict[str, int]:
        """A size is fixed where its one stated value stands in a sentence that declares shapes."""
        values: dict[str, list[int]] = defaultdict(list)
        for sentence in outline.sentences:
            for formula in sentence.formulas:
                for size, value in _values_in(formula):
                    declares = any(declaration.sizes for _, declaration in sentence.declared)
                    values[size].append(value if declares and formula.cue is not Cue.CASE else 0)
        return {
            size: value
            for size, (value, *others) in values.items()
            if size in self.sizes and not others and 0 < value <= MAX_CONSTANT_SIZE
        }


def _values_in(formula: Formula) -> list[tuple[str, int]]:
    """Each equation between single tokens, such as n = 2. What is no whole number counts as 0."""
    return [
        (s.sides[0][0].text, int(value) if (value := s.sides[1][0].text).isdigit() else 0)
        for s in formula.statements
        if len(s.sides) == 2 and len(s.sides[0]) == len(s.sides[1]) == 1 and s.signs == ["="]
    ]


def _capital(base: str) -> str:
    return base.upper() if len(base) == 1 else "\\" + base[1:].capitalize()
