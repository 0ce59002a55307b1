"""Split a formula into statements: chains of sides with relation signs between them."""

from dataclasses import dataclass, field

from derivations.frontend.latex.lexer import Token, list_texts
from derivations.frontend.latex.notation import BINARY, COLUMN, EQUALITIES, RELATIONS
from derivations.frontend.latex.token_tree import BRACES, Delimiters, TokenTree

_NEW_ROW = "\\\\"
_REMARK_BRACKETS = Delimiters({"(", "["}, {")", "]"})
#: A formula has no remark without one of these.
_REMARK_MARKERS = frozenset({r"\text", r"\because", r"\quad", ","})
_LAYOUT = frozenset({_NEW_ROW, r"\quad"})
_SEPARATORS = _LAYOUT | {COLUMN, ",", ";", ".", ":", r"\implies", r"\text", r"\forall"}


@dataclass
class Statement:
    """A chain of `sides`. An empty first side continues the chain of the previous statement."""

    #: The separators and words between the statement before and this one.
    lead: list[Token]
    row: int
    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    relations: list[Token] = field(default_factory=list)
    #: The labels of the rows, by the index of the side that ends each.
    labels: dict[int, str] = field(default_factory=dict)
    #: The indices of the sides after which an expression may be a continuation or a new statement.
    ambiguous_sides: set[int] = field(default_factory=set)

    @property
    def signs(self) -> list[str]:
        return [token.text for token in self.relations]

    @property
    def is_equation(self) -> bool:
        return bool(self.relations) and self.relations[0].text in EQUALITIES

    @property
    def words(self) -> str:
        return " ".join([token.words for token in self.lead if token.text == r"\text"])

    def is_preceded_by(self, separator: str) -> bool:
        return separator in [token.text for token in self.lead]


@dataclass
class _Segment:
    """A run of `tokens` between separators, with the separators in `lead` before it."""

    lead: list[Token]
    tokens: list[Token]
    label: str

    def __post_init__(self) -> None:
        separators = {token.text for token in self.lead}
        self.starts_row, self.follows_only_space = _NEW_ROW in separators, separators <= _LAYOUT
        self.starts_column = COLUMN in separators
        self.first_text = self.tokens[0].text


def split_statements(tokens: list[Token]) -> list[Statement]:
    """Return the statements in the normalized `tokens` of one formula."""
    statements: list[Statement] = []
    chain: Statement | None = None
    #: The latest equation in each column of an alignment.
    columns: list[Statement] = []
    row = column = 0
    segments = _split_segments(_unwrap_remarks(tokens))
    for segment_index, segment in enumerate(segments):
        row += segment.starts_row
        column = (0 if segment.starts_row else column) + segment.starts_column
        signs = _find_top_level(segment.tokens, RELATIONS)
        target = (
            _find_continued_statement(statements[-1], chain, segment, signs, row)
            if statements
            else None
        )
        if segment.first_text in RELATIONS and columns[1:]:
            target = columns[min(column, len(columns) - 1)]
        if target is None:
            if (
                statements
                and not signs
                and _can_continue(statements[-1], segments[segment_index : segment_index + 2])
            ):
                statements[-1].ambiguous_sides.add(len(statements[-1].sides) - 1)
            statements.append(target := Statement(segment.lead, row))
            columns[column:] = [target]
        _extend_statement(target, segment.tokens, signs)
        if segment.label:
            labelled = target if target.relations else chain or target
            labelled.labels[max(1, len(labelled.sides) - 1)] = segment.label
        if target.relations and (chain is None or _is_new_chain(target, chain)):
            chain = target
        if target is chain:
            chain.row = row
    return statements


def _find_continued_statement(
    last: Statement, chain: Statement | None, segment: _Segment, signs: list[int], row: int
) -> Statement | None:
    """Return the statement that `segment` continues, or None if it starts one."""
    if segment.first_text in RELATIONS:
        if chain is None:
            return last
        # Remarks beside a row do not end its chain, but a new left side on its own row does.
        is_left_side = not last.relations and last.is_preceded_by(_NEW_ROW)
        return last if is_left_side and last.row >= max(chain.row + 1, row - 1) else chain
    if not segment.follows_only_space:
        return None
    side = last.sides[-1]
    if not side or side[-1].text in BINARY:
        return last
    # A row such as `-a = b` is a new equation; `+ a = b` continues the row above.
    restarts = segment.first_text == "-" and segment.starts_row and signs and last.relations
    return last if segment.first_text in BINARY and not restarts else None


def _can_continue(last: Statement, lookahead: list[_Segment]) -> bool:
    """Return whether only space separates `last` from an expression that starts `lookahead`."""
    segment, is_left_side = (
        lookahead[0],
        lookahead[1:] != [] and lookahead[1].first_text in RELATIONS,
    )
    if not (last.relations and segment.follows_only_space) or segment.starts_row == is_left_side:
        return False
    texts = {token.text for token in segment.tokens}
    return any(t.letter for t in segment.tokens) and texts.isdisjoint({*RELATIONS, r"\text"})


def _is_new_chain(statement: Statement, chain: Statement) -> bool:
    """Return whether later rows continue `statement`, not `chain`. A remark does not count."""
    if statement.row > chain.row or statement.is_preceded_by(r"\implies"):
        return True
    return (
        statement.is_equation
        and not statement.is_preceded_by(r"\text")
        and len(statement.sides[0]) > 1
    )


def _extend_statement(statement: Statement, tokens: list[Token], signs: list[int]) -> None:
    """Append `tokens` to `statement`. `signs` holds the indices of their relation signs."""
    start = 0
    for index in signs:
        statement.sides[-1] += tokens[start:index]
        if statement.sides[-1] or not statement.relations:
            statement.relations.append(tokens[index])
            statement.sides.append([])
        else:  # The sign that ends a row is repeated at the start of the next.
            statement.relations[-1] = tokens[index]
        start = index + 1
    statement.sides[-1] += tokens[start:]


def _find_top_level(tokens: list[Token], texts: frozenset[str]) -> list[int]:
    """Return the indices of `tokens` in `texts` outside all brackets, or braces if unbalanced."""
    all_texts = list_texts(tokens)
    if texts.isdisjoint(all_texts):
        return []
    tree = TokenTree(all_texts)
    roots = tree.roots if tree.is_balanced else TokenTree(all_texts, BRACES).roots
    return [index for index in roots if all_texts[index] in texts]


def _unwrap_remarks(tokens: list[Token]) -> list[Token]:
    """Replace the brackets around each remark in `tokens` by separators, to split it too."""
    texts = list_texts(tokens)
    if _REMARK_MARKERS.isdisjoint(texts):
        return tokens
    result = [token.with_text(r"\text") if token.text == r"\because" else token for token in tokens]
    tree = TokenTree(texts, _REMARK_BRACKETS)
    for start in tree.roots:
        if (end := tree.closers.get(start)) and _is_remark(tokens, start, end):
            result[start], result[end] = (
                tokens[index].with_text(r"\text") for index in (start, end)
            )
    return result


def _is_remark(tokens: list[Token], start: int, end: int) -> bool:
    if tokens[start + 1].text in (r"\text", r"\because"):
        return True
    is_separated = start > 0 and tokens[start - 1].text in (r"\quad", ",")
    return is_separated and any(token.text in RELATIONS for token in tokens[start:end])


def _split_segments(tokens: list[Token]) -> list[_Segment]:
    separators = set(_find_top_level(tokens, _SEPARATORS))
    segments: list[_Segment] = []
    lead: list[Token] = []
    label = ""
    for index, token in enumerate(tokens):
        text, _, _, letter, words, _ = token
        if text == r"\label":
            if segments and not any(t.text == _NEW_ROW for t in lead):
                segments[-1].label = words
            else:
                label = words
        elif index in separators:
            lead.append(token)
        elif (
            letter
            and len(letter.base) > 2
            and letter.base.isalpha()
            and _is_isolated_word(tokens, index)
        ):
            lead.append(Token(r"\text", token.start, token.end, words=letter.base))
        elif text in _LAYOUT:
            continue
        elif lead or not segments:
            segments.append(_Segment(lead, [token], label))
            lead, label = [], ""
        else:
            segments[-1].tokens.append(token)
    return segments


def _is_isolated_word(tokens: list[Token], index: int) -> bool:
    """A word that is alone at the end of a row, or before a colon, is a remark."""
    before = tokens[index - 1].text if index else ""
    after = tokens[index + 1].text if index + 1 < len(tokens) else _NEW_ROW
    return after == ":" or (before == r"\quad" and after in (*_LAYOUT, ".", ","))
