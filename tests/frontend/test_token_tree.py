import pytest

from derivations.frontend.latex.lexer import concatenate_texts, tokenize_latex
from derivations.frontend.latex.macro_expander import MacroExpander
from derivations.frontend.latex.normalizer import normalize_tokens
from derivations.frontend.latex.token_tree import TokenTree, split_tokens


def test_groups_nest_and_may_be_half_open_intervals():
    tree = TokenTree("a(b[c,d)),e")
    assert (tree.closers, tree.roots) == ({3: 7, 1: 8}, [0, 1, 9, 10])
    assert tree.is_well_nested


@pytest.mark.parametrize(("text", "is_balanced"), [("]0,1[", True), ("(a", False), ("a)", False)])
def test_unmatched_delimiters_are_reported(text, is_balanced):
    tree = TokenTree(text)
    assert (tree.is_well_nested, tree.is_balanced) == (False, is_balanced)


def test_only_separators_outside_brackets_split():
    parts = split_tokens(tokenize_latex("f(a,b),c_{i,j}"), {","})
    assert list(map(concatenate_texts, parts)) == ["f(a,b)", "c_{i,j}"]


def test_each_token_spans_its_source_or_the_macro_call_that_produced_it():
    macros, latex = MacroExpander(), r"\mathbf{x} + \inv{A} \le \hat\beta"
    macros.read_definitions(r"\newcommand{\inv}[1]{#1^2}")
    tokens = normalize_tokens(macros.expand_macros(tokenize_latex(latex)))
    spans = {token.text: latex[token.start : token.end] for token in tokens}
    assert spans[r"\mathbf{x}"] == "x"  # One font command may cover several letters.
    assert (spans["+"], spans["A"], spans["^"], spans[r"\le"]) == ("+", "A", r"\inv{A}", r"\le")
    assert latex[tokens[-1].start : tokens[-1].end] == r"\hat\beta"
