"""Terms to LaTeX, with operands in their order, in a form that the document frontend parses."""

import re
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum, auto
from functools import partial

from derivations.terms.applications import Elementwise, is_application
from derivations.terms.binders import Binder, open_with_names
from derivations.terms.elementwise import ELEMENTWISE_FUNCTIONS
from derivations.terms.indices import INDEX_LETTERS, Index
from derivations.terms.latex_style import DEFAULT_STYLE, LatexStyle
from derivations.terms.operators import DERIVATIVES, Operator
from derivations.terms.products import partition_factors
from derivations.terms.shapes import Dimension
from derivations.terms.symbols import Symbol, get_root_symbol
from derivations.terms.term import Number, Term


class Precedence(IntEnum):
    """How tightly a piece of LaTeX binds."""

    SUM = auto()
    PREFIX = auto()  # It extends to the right as far as possible, as a summation sign does.
    PRODUCT = auto()
    CALL = auto()
    SCRIPTED = auto()
    ATOM = auto()


type _Printed = tuple[str, Precedence]


def format_latex(term: Term, style: LatexStyle = DEFAULT_STYLE) -> str:
    return LatexPrinter(term, style).format_term(term)


class LatexPrinter:
    """Each `_print_` method takes a term and its operands; it returns LaTeX and a precedence."""

    def __init__(self, root: Term, style: LatexStyle = DEFAULT_STYLE) -> None:
        """Prepare to print `root` or its subterms in `style`."""
        self.style = style
        #: A reader may extend a sum over a later term, so no sum takes a letter that is free.
        self._reserved_names = [leaf.name for leaf in root.free_symbols if isinstance(leaf, Index)]

    def format_term(self, term: Term, min_precedence: Precedence = Precedence.SUM) -> str:
        """Return the LaTeX of `term`, parenthesised if it binds less than `min_precedence`."""
        text, precedence = self._print_term(term)
        return text if precedence >= min_precedence else _add_parentheses(text)

    def format_summands(self, term: Term) -> list[str]:
        """Return the LaTeX of each summand of `term`; all but the first start with their sign."""
        if term.operator is not Operator.ADD:
            return [self.format_term(term)]
        first, *others = term.args
        parts = self.format_summands(first)
        for other in others:
            is_sum = other.operator is Operator.ADD
            text = self.format_term(other, Precedence.PREFIX if is_sum else Precedence.SUM)
            parts.append(f"- {text[1:].lstrip()}" if text.startswith("-") else f"+ {text}")
        return parts

    def _print_term(self, term: Term) -> _Printed:
        return PRINTING_RULES[term.operator](self, term, *term.args)

    def _print_symbol(self, symbol: Symbol) -> _Printed:
        text = self.style.format_symbol(symbol)
        is_compound = symbol.name.superscript or symbol.name.is_differential or "^" in text
        return text, Precedence.CALL if is_compound else Precedence.ATOM

    def _print_number(self, number: Number) -> _Printed:
        text = str(abs(number.value.numerator))
        if number.value.denominator != 1:
            text = rf"\frac{{{text}}}{{{number.value.denominator}}}"
        if number.value < 0:
            return "-" + text, Precedence.SUM
        return text, Precedence.ATOM if text.isdigit() else Precedence.PRODUCT

    def _print_index(self, index: Index) -> _Printed:
        """A bound index has no name if its binder is outside the printed subterm."""
        default = INDEX_LETTERS[(index.level - 1) % len(INDEX_LETTERS)]
        return index.name or default, Precedence.ATOM

    def _print_identity(self, term: Term) -> _Printed:
        name = r"\mathbf{I}" if self.style.vectors == "bold" else "I"
        return _add_size(name, term.shape[0]), Precedence.ATOM

    def _print_ones(self, term: Term) -> _Printed:
        rows, columns = (_add_size(r"\mathbf{1}", dimension) for dimension in term.shape)
        if not term.shape[1]:
            return rows, Precedence.ATOM
        row = f"{columns}^{_add_braces(self.style.transpose)}"
        return (f"{rows} {row}" if term.shape[0] else row), Precedence.PRODUCT

    def _print_unit_vector(self, term: Term, subscript: Term) -> _Printed:
        return rf"\mathbf{{e}}_{_add_braces(self.format_term(subscript))}", Precedence.ATOM

    def _format_subscripts(self, subscripts: Iterable[Term]) -> str:
        texts = [self.format_term(subscript) for subscript in subscripts]
        return "".join(texts) if all(len(text) == 1 for text in texts) else ",".join(texts)

    def _print_subscript(self, term: Term, base: Term, *subscripts: Term) -> _Printed:
        script, is_member = self._format_subscripts(subscripts), term.operator is Operator.MEMBER
        if isinstance(base, Symbol) and base.template:
            text = base.template.replace("_{#}", f"_{_add_braces(script)}")
            text = text.replace(base.latex, self.style.format_symbol(base), int(is_member))
            return text.replace("#", script), Precedence.CALL if "^" in text else Precedence.ATOM
        if isinstance(base, Symbol) and "_" not in base.latex:
            name, precedence = self._print_symbol(base)
            is_styled = is_member or precedence < Precedence.ATOM  # An entry is a scalar.
            return f"{name if is_styled else base.latex}_{_add_braces(script)}", precedence
        text = _add_parentheses(self.format_term(base))
        return f"{text}_{_add_braces(script)}", Precedence.SCRIPTED

    def _print_delta(self, term: Term, *indices: Term) -> _Printed:
        return rf"\delta_{{{self._format_subscripts(indices)}}}", Precedence.ATOM

    def _print_less_than(self, term: Term, i: Term, j: Term) -> _Printed:
        return f"[{self.format_term(i)} < {self.format_term(j)}]", Precedence.ATOM

    def _print_function(self, term: Term, *args: Term, name: str) -> _Printed:
        return name + _add_parentheses(", ".join(map(self.format_term, args))), Precedence.CALL

    def _print_call(self, term: Term, function: Symbol, *args: Term) -> _Printed:
        return self._print_function(term, *args, name=function.latex)

    def _print_add(self, term: Term, *args: Term) -> _Printed:
        return " ".join(self.format_summands(term)), Precedence.SUM

    def _print_negate(self, term: Term, operand: Term) -> _Printed:
        return "-" + self.format_term(operand, Precedence.PREFIX), Precedence.SUM

    def _print_multiply(self, term: Term, *factors: Term) -> _Printed:
        text, precedence = "", Precedence.PRODUCT
        for index, factor in enumerate(factors):
            part, own = self._print_term(factor)
            is_product = factor.operator is Operator.MULTIPLY
            is_inner_product = is_product and factor.is_scalar and not term.is_scalar
            is_signed = is_product or factor.operator in (Operator.NEGATE, Operator.NUMBER)
            if index == 0 and own is Precedence.SUM and is_signed and r"\sum" not in part:
                precedence = Precedence.SUM
            elif own is Precedence.PREFIX and index == len(factors) - 1:
                precedence = min(precedence, Precedence.PREFIX)
            elif own < Precedence.PRODUCT or (
                is_inner_product and partition_factors(factor.args)[1]
            ):
                part = _add_parentheses(part)
            if text:
                is_spaced = Operator.DIFFERENTIAL in (factor.operator, factors[index - 1].operator)
                text += r" \cdot " if part[0].isdigit() else r" \, " if is_spaced else " "
            text += part
        return text, precedence

    def _print_infix(self, term: Term, *args: Term, sign: str) -> _Printed:
        texts = (self.format_term(arg, Precedence.CALL) for arg in args)
        return f" {sign} ".join(texts), Precedence.SUM

    def _print_divide(self, term: Term, *args: Term) -> _Printed:
        numerator, denominator = map(self.format_term, args)
        return rf"\frac{{{numerator}}}{{{denominator}}}", Precedence.PRODUCT

    def _print_superscript(self, term: Term, base: Term, *, script: str) -> _Printed:
        # det(A)^k and det(A^k) are equal, so a determinant needs no more parentheses.
        is_determinant = base.operator is Operator.DETERMINANT and script != self.style.transpose
        text = self.format_term(base, Precedence.CALL if is_determinant else Precedence.ATOM)
        return f"{text}^{_add_braces(script)}", Precedence.SCRIPTED

    def _print_power(self, term: Term, base: Term, exponent: Term) -> _Printed:
        text = repr(exponent) if isinstance(exponent, Number) else self.format_term(exponent)
        text = re.sub(r"^(-?)\\frac\{(\w+)\}\{(\w+)\}$", r"\1\2/\3", text)
        return self._print_superscript(term, base, script=text)

    def _print_hadamard_power(self, term: Term, base: Term, exponent: Term) -> _Printed:
        return self._print_superscript(term, base, script=rf"\odot {self.format_term(exponent)}")

    def _print_transpose(self, term: Term, operand: Term) -> _Printed:
        mark = self.style.transpose
        if mark == "'":
            return self.format_term(operand, Precedence.ATOM) + mark, Precedence.SCRIPTED
        if operand.operator is Operator.INVERSE:
            return self._print_superscript(term, operand.args[0], script="-" + mark)
        return self._print_superscript(term, operand, script=mark)

    def _print_norm(self, term: Term, operand: Term) -> _Printed:
        text = self.format_term(operand)
        is_tall = r"\left" in _add_parentheses(text)
        text = rf"\left\| {text} \right\|" if is_tall else rf"\| {text} \|"
        return text + ("_F" if all(operand.shape) else ""), Precedence.ATOM

    def _print_inner_product(self, term: Term, a: Term, b: Term) -> _Printed:
        return rf"\langle {self.format_term(a)}, {self.format_term(b)} \rangle", Precedence.ATOM

    def _print_elementwise(self, term: Elementwise, operand: Term) -> _Printed:
        text, name = self.format_term(operand), term.function_name
        if name == "sqrt":
            return rf"\sqrt{{{text}}}", Precedence.CALL
        if name == "abs" and operand.is_scalar:
            return rf"\left| {text} \right|", Precedence.ATOM
        if _is_prefix_log(term):
            return rf"\log {text}", Precedence.PREFIX
        return ELEMENTWISE_FUNCTIONS[name].latex + _add_parentheses(text), Precedence.CALL

    def _print_gaussian(self, term: Term, *args: Term) -> _Printed:
        x, mean, covariance = map(self.format_term, args)
        return r"\mathcal{N}" + _add_parentheses(rf"{x} \mid {mean}, {covariance}"), Precedence.CALL

    def _format_body(
        self, binder: Binder, min_precedence: Precedence
    ) -> tuple[str, Sequence[Index]]:
        """Return the LaTeX of the body of `binder`, and the named indices that it uses."""
        body, indices = open_with_names(binder, self.style.named_indices, self._reserved_names)
        self._reserved_names += [index.name for index in indices]
        text = self.format_term(body, min_precedence)
        del self._reserved_names[-len(indices) :]
        return text, indices

    def _print_reduction(self, term: Binder, *args: Term, sign: str) -> _Printed:
        body, (index,) = self._format_body(term, Precedence.PREFIX)
        limits = f"{{{index.name}=1}}^{_add_braces(str(index.size))}"
        limits = _add_braces(index.name) if index.size.is_anonymous else limits
        return f"{sign}_{limits} {body}", Precedence.PREFIX

    def _print_table(self, term: Binder, *args: Term) -> _Printed:
        body, indices = self._format_body(term, Precedence.SUM)
        return rf"\left[{body}\right]_{{{self._format_subscripts(indices)}}}", Precedence.SCRIPTED

    def _print_gradient(self, term: Term, body: Term, variable: Term) -> _Printed:
        by = self.format_term(variable)
        if (
            body.operator is Operator.GRADIENT
            and body.args[1] is variable
            and not variable.is_scalar
        ):
            operand = self.format_term(body.args[0], Precedence.CALL)
            return rf"\nabla^2_{{{by}}} {operand}", Precedence.PREFIX
        if get_root_symbol(body) or body.operator is Operator.CALL:
            return (
                rf"\frac{{\partial {self.format_term(body)}}}{{\partial {by}}}",
                Precedence.PRODUCT,
            )
        is_prefix = body.operator in (*DERIVATIVES, Operator.SUM) or _is_prefix_log(body)
        operand = self.format_term(body, Precedence.PREFIX if is_prefix else Precedence.CALL)
        return rf"\frac{{\partial}}{{\partial {by}}} {operand}", Precedence.PREFIX

    def _print_differential(self, term: Term, body: Term, *variables: Term) -> _Printed:
        sign = self.style.differential
        if body.operator is Operator.DIFFERENTIAL:
            sign, body = sign + "^2", body.args[0]
        text, precedence = self._print_term(body)
        if _is_prefix_log(body):
            return f"{sign} {text}", Precedence.PREFIX
        is_bare = precedence in (Precedence.CALL, Precedence.ATOM)
        return (f"{sign} {text}" if is_bare else sign + _add_parentheses(text)), Precedence.CALL

    def _print_at(self, term: Term, body: Term, variable: Term, value: Term) -> _Printed:
        assignment = f"{self.format_term(variable)} = {self.format_term(value)}"
        text = self.format_term(body, Precedence.PREFIX)
        text = rf"\left[{text}\right]" if body.operator is Operator.DIFFERENTIAL else text
        return rf"\left. {text} \right|_{{{assignment}}}", Precedence.PREFIX


PRINTING_RULES: frozendict[Operator, Callable[..., _Printed]] = frozendict({
    Operator.SYMBOL: LatexPrinter._print_symbol,
    Operator.NUMBER: LatexPrinter._print_number,
    Operator.INDEX: LatexPrinter._print_index,
    Operator.SIZE: lambda printer, variable: (repr(variable), Precedence.ATOM),
    Operator.PI: lambda printer, term: (r"\pi", Precedence.ATOM),
    Operator.IDENTITY: LatexPrinter._print_identity,
    Operator.ZERO: lambda printer, term: ("0", Precedence.ATOM),
    Operator.ONES: LatexPrinter._print_ones,
    Operator.UNIT_VECTOR: LatexPrinter._print_unit_vector,
    Operator.ADD: LatexPrinter._print_add,
    Operator.NEGATE: LatexPrinter._print_negate,
    Operator.MULTIPLY: LatexPrinter._print_multiply,
    Operator.DIVIDE: LatexPrinter._print_divide,
    Operator.POWER: LatexPrinter._print_power,
    Operator.TRANSPOSE: LatexPrinter._print_transpose,
    Operator.INVERSE: partial(LatexPrinter._print_superscript, script="-1"),
    Operator.MATRIX_ROOT: partial(LatexPrinter._print_superscript, script="1/2"),
    Operator.TRACE: partial(LatexPrinter._print_function, name=r"\operatorname{tr}"),
    Operator.DETERMINANT: partial(LatexPrinter._print_function, name=r"\det"),
    Operator.NORM: LatexPrinter._print_norm,
    Operator.INNER_PRODUCT: LatexPrinter._print_inner_product,
    Operator.HADAMARD: partial(LatexPrinter._print_infix, sign=r"\odot"),
    Operator.HADAMARD_POWER: LatexPrinter._print_hadamard_power,
    Operator.KRONECKER: partial(LatexPrinter._print_infix, sign=r"\otimes"),
    Operator.VEC: partial(LatexPrinter._print_function, name=r"\operatorname{vec}"),
    Operator.DIAGONAL_MATRIX: partial(LatexPrinter._print_function, name=r"\operatorname{diag}"),
    Operator.DIAGONAL: partial(LatexPrinter._print_function, name=r"\operatorname{diag}"),
    Operator.ELEMENTWISE: LatexPrinter._print_elementwise,
    Operator.SOFTMAX: partial(LatexPrinter._print_function, name=r"\operatorname{softmax}"),
    Operator.GAUSSIAN: LatexPrinter._print_gaussian,
    Operator.CALL: LatexPrinter._print_call,
    Operator.ENTRY: LatexPrinter._print_subscript,
    Operator.MEMBER: LatexPrinter._print_subscript,
    Operator.DELTA: LatexPrinter._print_delta,
    Operator.LESS_THAN: LatexPrinter._print_less_than,
    Operator.SUM: partial(LatexPrinter._print_reduction, sign=r"\sum"),
    Operator.PRODUCT: partial(LatexPrinter._print_reduction, sign=r"\prod"),
    Operator.TABLE: LatexPrinter._print_table,
    Operator.FAMILY: LatexPrinter._print_table,
    Operator.GRADIENT: LatexPrinter._print_gradient,
    Operator.DIFFERENTIAL: LatexPrinter._print_differential,
    Operator.AT: LatexPrinter._print_at,
})  # fmt: skip


def _is_prefix_log(term: Term) -> bool:
    """Return whether `term` is a logarithm that is printed without parentheses, as log det(A)."""
    operators = (Operator.DETERMINANT, Operator.CALL, Operator.GAUSSIAN)
    return is_application(term, "log") and term.args[0].operator in operators


def _add_parentheses(text: str) -> str:
    is_tall = any(command in text for command in (r"\frac", r"\sum", r"\prod"))
    return rf"\left({text}\right)" if is_tall else f"({text})"


def _add_braces(text: str) -> str:
    return text if re.fullmatch(r"\w|\\[A-Za-z]+", text) else f"{{{text}}}"


def _add_size(name: str, dimension: Dimension) -> str:
    """Return `name` with `dimension` as a subscript, if that is one size with a name."""
    is_named = len(dimension) == 1 and not dimension[0].is_anonymous
    return f"{name}_{_add_braces(str(dimension[0]))}" if is_named else name
