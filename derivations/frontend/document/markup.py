"""Remove LaTeX and Markdown markup from prose."""

import re

_REFERENCE_COMMANDS = r"label|(?:eq|c|C|auto)?ref|cite\w*|index|includegraphics"
_UNPRINTED_COMMANDS = rf"{_REFERENCE_COMMANDS}|end|documentclass|newtheorem"
_ARGUMENT = r"\*?(?:\[[^\]]*\])?\{[^{}]*\}"
_COMMAND = re.compile(rf"\\(?!begin|{_UNPRINTED_COMMANDS})[A-Za-z]+|\\begin\{{document\}}")
_MARKUP = re.compile(
    rf"\]\([^)\n]*\)|https?://\S+|</?[a-zA-Z][^<>\n]{{0,200}}>|\\(?:{_UNPRINTED_COMMANDS}){_ARGUMENT}"
    r"|\\(?:begin)?|[{}*_\[\]`\x00\x01]"
)
_BLANK_LINE = re.compile(r"\n[ \t\x00]*\n\s*")
_ITEM = re.compile(r"\\item\b|\n *(?:[-*+]|\d+[.)]) ")
_RESERVED_CHARACTERS = re.compile("[⟦⟧§¶•]")
_PLAIN = re.compile(r"[A-Za-z ,.:;'()-]*")


def extract_words(prose: str) -> str:
    """Return the words of `prose`, with ¶ for a blank line and • for the start of a list item."""
    if _PLAIN.fullmatch(prose):
        return prose
    text = _BLANK_LINE.sub(" ¶ ", _ITEM.sub(" • ", _RESERVED_CHARACTERS.sub(" ", prose)))
    return _MARKUP.sub("", _COMMAND.sub("", text.replace("~", " ")))


def strip_markup(prose: str, is_tex: bool) -> str:
    """Return `prose`, which is LaTeX if `is_tex` and else Markdown, as plain text on one line."""
    if is_tex:
        prose = re.sub(r"\\(?:begin|end|[hv]space\*?)\{[^{}]*\}(?:\[[^\]]*\])?|\\\\|~", " ", prose)
        prose = _COMMAND.sub("", re.sub(rf"\\(?:{_REFERENCE_COMMANDS}){_ARGUMENT}", "", prose))
        prose = re.sub(r"(?<!\\)[{}]|\\", "", prose)
    else:
        prose = re.sub(r"!?\[([^\]]*)\]\([^)\n]*\)|\*+(?=\S)|(?<=\S)\*+", r"\1", prose)
    return re.sub(r"[\s\x00\x01]+", " ", prose)
