"""The notes as a list of blocks, independent of the output format."""

from typing import NamedTuple


class Math(NamedTuple):
    latex: str


class Reference(NamedTuple):
    """A reference to the display with `number`."""

    number: int


#: A plain string is the author's text, and is escaped.
Inline = str | Math | Reference


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    inlines: list[Inline]
    #: A run-in title, such as "Erratum".
    title: str = ""


class ChainStep(NamedTuple):
    sign: str
    #: The right side, in chunks between which a row may break.
    chunks: list[str]
    reason: list[Inline]


class Display(NamedTuple):
    """A chain of equalities that is typeset from terms."""

    left_chunks: list[str]
    steps: list[ChainStep]
    number: int
    #: The directive that `check` needs for it: "given", "expect wrong" or "".
    directive: str = ""
    punctuation: str = ""


class Verbatim(NamedTuple):
    """A display that is typeset from `latex`."""

    latex: str
    directive: str = ""
    number: int | None = None


type Block = Heading | Paragraph | Display | Verbatim


def parse_inlines(text: str) -> list[Inline]:
    """Split `text` at its dollar signs, if they are paired, into text and mathematics."""
    parts = text.split("$")
    if len(parts) % 2 == 0:
        return [text]
    return [Math(part) if index % 2 else part for index, part in enumerate(parts) if part]


def add_punctuation(blocks: list[Block]) -> list[Block]:
    """End each display in `blocks` with a comma if its sentence continues, else a full stop."""

    def choose_punctuation(following: Block | None) -> str:
        first = (
            following.inlines[0]
            if isinstance(following, Paragraph) and not following.title
            else None
        )
        is_lower_case = isinstance(first, str) and first.lstrip()[:1].islower()
        return "," if is_lower_case or isinstance(following, Display) else "."

    return [
        block._replace(punctuation=choose_punctuation(following))
        if isinstance(block, Display)
        else block
        for block, following in zip(blocks, [*blocks[1:], None], strict=False)
    ]
