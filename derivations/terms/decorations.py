"""The LaTeX commands for the font and the accents of a symbol, which both frontends parse."""


def invert_spellings(table: dict[str, str]) -> dict[str, str]:
    """Map each of the space-separated spellings in the values of `table` to its key."""
    return {
        spelling: canonical
        for canonical, spellings in table.items()
        for spelling in spellings.split()
    }


FONTS = invert_spellings({
    "bold": r"""\mathbf \boldsymbol \bm \pmb \bold \textbf \mathbfit \symbf \vec \Vec
        \overrightarrow \underline \boldmath \bf""",
    "script": r"\mathcal \mathscr \cal \mathfrak",
    "blackboard": r"\mathbb \Bbb \mathds \mathbbm",
    "upright": r"\mathrm \mathsf \mathtt \mathit \operatorname \mathop \rm \sf \it \mathnormal",
})  # fmt: skip
ACCENTS = invert_spellings({
    "hat": r"\hat \widehat \Hat", "bar": r"\bar \overline \Bar",
    "tilde": r"\tilde \widetilde \Tilde",
    "dot": r"\dot", "ddot": r"\ddot", "check": r"\check \breve",
})  # fmt: skip
