"""Names with their scripts, and calls of an author's functions."""

from functools import lru_cache, reduce
from typing import NamedTuple

from derivations.frontend.errors import ParseError
from derivations.frontend.latex.lexer import Letter, Token, format_tokens, list_texts
from derivations.frontend.latex.notation import LABELS, TRANSPOSES
from derivations.frontend.latex.parser.core import Parser, split_subscript
from derivations.frontend.latex.syntax_tree import NameKey, ScriptedName, SyntaxNode
from derivations.frontend.latex.token_tree import split_tokens

#: Letters on which a prime is a derivative if a parenthesis follows.
_FUNCTION_LETTERS = frozenset(r"f g h \sigma \phi".split())
#: Letters of densities, whose arguments may be separated by several single bars.
_DENSITY_LETTERS = frozenset(r"p P q L N \ell Pr".split())
CALL_OPENERS = ("(", "[", r"\{")


class NameSyntax(NamedTuple):
    name: ScriptedName
    #: The superscripts that are operations rather than labels.
    superscripts: list[list[Token]]
    prime_count: int


def parse_name(parser: Parser) -> SyntaxNode:
    """Parse a name, with its call arguments, primes and superscripts."""
    name, superscripts, prime_count = parse_scripted_name(parser)
    key, dialect, next_text = name.key, parser.dialect, parser.next_text
    if key.base == "E" and (key.font == "blackboard" or next_text in ("[", r"\{")):
        raise ParseError("expectations are not checked")
    if not (superscripts or prime_count or next_text in CALL_OPENERS):
        return SyntaxNode("name", name=name)
    is_function = dialect.is_function(name)
    is_derivative = is_function or (next_text == "(" and key.base in _FUNCTION_LETTERS)
    if prime_count and not (is_derivative or dialect.is_prime_transpose):
        name, prime_count = _add_label(name, "'" * prime_count, r"\prime" * prime_count), 0
    node, texts = SyntaxNode("name", name=name), {t.text for script in superscripts for t in script}
    if next_text in CALL_OPENERS and "-" not in texts and texts.isdisjoint(TRANSPOSES):
        node = parse_call(parser, name, prime_count > 0 and not dialect.is_prime_transpose) or node
    elif next_text == "(" and is_function and "-" in texts:
        raise ParseError("inverse functions are not checked")
    for _ in range(prime_count):
        node = SyntaxNode(
            "prime" if is_function or node.kind in ("call", "prime") else "transpose", (node,)
        )
    return reduce(parser.apply_superscript, superscripts, node)


def parse_call(parser: Parser, name: ScriptedName, is_certain: bool) -> SyntaxNode | None:
    """Parse the bracket at the cursor as the arguments of `name`; return None if it is a factor."""
    start, opener = parser.index, parser.next_text
    content = parser.consume_group()
    role = "call" if is_certain else parser.dialect.classify_bracket(name, content)
    alternative = "multiplies" if role == "call?" else "is a function of"
    if role.endswith("?") and parser.choose_option(
        "call", "", f"{name.latex} {alternative} its bracket"
    ):
        role = "product" if role == "call?" else "call"
    if role.startswith("product") or (opener != "(" and role != "call"):
        parser.index = start
        return None
    texts = list_texts(content)
    if name.key.base in "HI" and ("|" in texts or r"\mid" in texts):
        raise ParseError("conditional entropies are not checked")
    is_bar_separator = name.key.base in _DENSITY_LETTERS or texts.count("|") % 2
    arguments = []
    for tokens in split_tokens(
        content, (",", ";", r"\mid", "|") if is_bar_separator else (",", ";", r"\mid")
    ):
        try:
            arguments.append(parser.parse_nested(tokens))
        except (
            ParseError
        ):  # An event or a data set: it only distinguishes this function from others.
            arguments.append(SyntaxNode("opaque", parts=tuple(list_texts(tokens))))
    return SyntaxNode("call", tuple(arguments), name=name)


@lru_cache(maxsize=1024)
def _build_plain_name(text: str, letter: Letter | None) -> ScriptedName:
    """Return the name of a token. One that has no `letter` is a digit, such as the 1 of 1_n."""
    return ScriptedName(NameKey(*(letter or Letter(text, "bold"))), text)


def parse_scripted_name(parser: Parser) -> NameSyntax:
    """Parse a letter with its scripts and primes."""
    token, dialect = parser.consume_token(), parser.dialect
    name = _build_plain_name(token.text, token.letter)
    superscripts, prime_count = [], 0
    while parser.next_text in ("^", "'") or (parser.next_text == "_" and not name.sub):
        if parser.accept_text("'"):
            prime_count += 1
        elif (script := parser.consume_script("_")) is not None:
            name = name._replace(sub=split_subscript(script), sub_latex=format_tokens(script))
        else:
            script = parser.consume_script("^") or []
            is_minus_transpose = (
                len(script) == 2 and script[0].text == "-" and script[1].text in TRANSPOSES
            )
            if (
                is_minus_transpose
                and dialect.has_minus_labels
                and not parser.choose_option("minus", "", "")
            ):
                name, script = _extract_label(name, script[:1])[0], script[1:]
            indices = dialect.superscript_indices
            if indices and (name.key.base, format_tokens(script)) in indices:
                script = [token.with_text("("), *script, token.with_text(")")]
            name, operation = _extract_label(name, script)
            if operation:
                superscripts.append(operation)
    return NameSyntax(name, superscripts, prime_count)


def _extract_label(name: ScriptedName, script: list[Token]) -> tuple[ScriptedName, list[Token]]:
    """Move the label that starts the superscript `script` into `name`; return the rest too."""
    texts = list_texts(script)
    if texts[:1] == ["("] and ")" in texts and name.key.base != "e":
        end = texts.index(")")
        if end == len(texts) - 1 or texts[end + 1] in TRANSPOSES or texts[end + 1 :] == ["2"]:
            return name._replace(upper=format_tokens(script[1:end])), script[end + 1 :]
    if not (length := _measure_label(script, texts)):
        return name, script
    label = format_tokens(script[:length])
    return _add_label(name, label, label), script[length:]


def _measure_label(script: list[Token], texts: list[str]) -> int:
    if texts[:1] == ["["]:
        return texts.index("]") + 1 if "]" in texts else len(texts)
    letter = script[0].letter if len(script) == 1 else None
    if (letter and len(letter.base) > 1 and letter.base.isalpha()) or "".join(texts) in LABELS:
        return len(script)
    return int(texts[:1] in (["*"], ["+"]))


def _add_label(name: ScriptedName, label: str, latex: str) -> ScriptedName:
    return name._replace(
        key=name.key._replace(sup=name.key.sup + label), sup_latex=name.sup_latex + latex
    )
