"""SymPy expressions to terms."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import sympy as sp
from sympy.concrete.expr_with_intlimits import ExprWithIntLimits
from sympy.core.numbers import Exp1, Pi
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations.sympy_frontend.names import SYMPY_FUNCTIONS, SYMPY_OPERATORS, parse_symbol_name
from derivations.sympy_frontend.nodes import (
    ConversionError,
    FamilyNode,
    OperatorNode,
    convert_dimension,
    convert_shape,
    to_expression,
)
from derivations.terms.applications import Call, Elementwise
from derivations.terms.binders import NamedBinder
from derivations.terms.builders import build_product, build_sum, build_term
from derivations.terms.constants import (
    PI,
    build_identity,
    build_ones,
    build_unit_vector,
    build_zero,
)
from derivations.terms.elementwise import build_exp
from derivations.terms.indices import Index
from derivations.terms.operators import BINDERS, DERIVATIVES, SUBSCRIPTS, Operator
from derivations.terms.shape_rules import infer_shape
from derivations.terms.shapes import SCALAR, Shape, compute_length
from derivations.terms.sizes import ANONYMOUS_PREFIX, Size
from derivations.terms.subscripts import Subscript, get_family_sizes, map_entries
from derivations.terms.substitution import substitute_symbols
from derivations.terms.symbols import Symbol, get_root_symbol
from derivations.terms.term import ONE, Number, SizeVariable, Term, UnsupportedTermError
from derivations.terms.traversal import list_free_indices

_FUNCTION_NAMES = frozendict({function: name for name, function in SYMPY_FUNCTIONS.items()})
_CONSTANT_BUILDERS: frozendict[Operator, Callable[[Shape], Term]] = frozendict(
    {
        Operator.IDENTITY: lambda shape: build_identity(shape[0]),
        Operator.ZERO: build_zero,
        Operator.ONES: build_ones,
    }
)


class TermConverter:
    """Converts the expressions of one derivation: a size in one of them is a size in all."""

    def __init__(self, expressions: Iterable[Any] = ()) -> None:
        #: The SymPy symbol for each scalar so far, which may carry assumptions.
        self.scalars: dict[Symbol, Any] = {}
        self._size_names: set[str] = set()
        #: What each name refers to in this step: a SymPy symbol, or an index.
        self._bindings: dict[str, Any] = {}
        #: The value of the variable of each enclosing SymPy sum.
        self._bound_variables: dict[Any, Term] = {}
        self._family_sizes: dict[Any, tuple[Size, ...]] = {}
        #: Whether subscripts count from 0 or from 1, once one has shown it.
        self._origin: int | None = None
        self.start_step(expressions)

    def start_step(self, expressions: Iterable[Any]) -> None:
        """Forget the bindings of the previous step, and record the sizes in `expressions`."""
        self._bindings = {}
        for expression in (e for e in expressions if isinstance(e, sp.Basic)):
            for node in sp.preorder_traversal(expression):
                for size in _list_sizes(node):
                    self._size_names.update(s.name for s in size.free_symbols if s.is_Symbol)

    def convert_expression(self, expression: Any) -> Term:
        """Return the term for `expression`, by the rule of its most specific class that has one."""
        expression = to_expression(expression)
        for base_class in type(expression).__mro__:
            if rule := _CONVERSION_RULES.get(base_class):
                return rule(self, expression)
        raise ConversionError(f"{type(expression).__name__} is not supported")

    def convert_subject(self, expression: Any) -> Term:
        """Convert `expression`, which may be a whole family: one that is constrained, or varies."""
        if not isinstance(expression, FamilyNode):
            return self.convert_expression(expression)
        sizes = tuple(map(_convert_size, expression.args[1]))
        return Symbol(parse_symbol_name(expression.name), expression.member_shape, sizes)

    def _convert_node(self, node: OperatorNode) -> Term:
        operator, operands = node.operator, node.operands
        if operator in _CONSTANT_BUILDERS:
            return _CONSTANT_BUILDERS[operator](convert_shape(node))
        first, *others = operands
        if operator in SUBSCRIPTS:
            return self._convert_subscripted(operator, first, others)
        if operator is Operator.UNIT_VECTOR:
            subscript = (
                Number(int(first) + 1) if first.is_Integer else self.convert_expression(first)
            )
            return build_unit_vector(subscript, convert_shape(node)[0])
        takes_families = operator in (Operator.DIFFERENTIAL, Operator.CALL)
        convert_other = self.convert_subject if takes_families else self.convert_expression
        args = (self.convert_expression(first), *map(convert_other, others))
        if operator is Operator.ELEMENTWISE:
            return Elementwise(node.head, *args)
        if operator is Operator.CALL:
            return Call(convert_shape(node), *args)
        if operator in BINDERS:
            return self._build_binder(operator, *args)
        return (
            _build_derivative(operator, *args)
            if operator in DERIVATIVES
            else build_term(operator, *args)
        )

    def _build_binder(self, operator: Operator, body: Term, *variables: Term) -> Term:
        indices = [variable for variable in variables if isinstance(variable, Index)]
        if len(indices) < len(variables):
            raise ConversionError("a sum needs an index from `indices`")
        return NamedBinder(operator, body, *indices)

    def _convert_subscripted(self, operator: Operator, operand: Any, subscripts: list[Any]) -> Term:
        base = self.convert_subject(operand)
        sizes = (
            get_family_sizes(base) if operator is Operator.MEMBER else base.shape[0] + base.shape[1]
        )
        if len(sizes) != len(subscripts):
            raise ConversionError(f"{operand} takes {len(sizes)} indices, not {len(subscripts)}")
        return Subscript(
            operator, base, *map(self._convert_subscript, subscripts, sizes, strict=True)
        )

    def _convert_subscript(self, subscript: Any, size: Size, origin: int = 0) -> Term:
        """Return `subscript` as an index up to `size`. An integer counts from `origin`."""
        if subscript.is_Integer:
            self._set_origin(origin)
            if subscript < origin or (size.constant and subscript >= size.constant + origin):
                raise ConversionError(f"the index {subscript} is outside its range")
            return Number(int(subscript) + 1 - origin)
        offset, variable = subscript.as_coeff_Add()
        if value := self._bound_variables.get(variable):
            (index,) = list_free_indices(value)
            self._set_origin(int(value is index) + offset)
            if index.size is not size and not size.is_anonymous:
                raise ConversionError(f"the sum over {variable} does not run over the whole range")
            return index
        if isinstance(subscript, sp.Idx) and subscript.upper is not None:
            if not isinstance(term := self.convert_expression(subscript), Index):
                self._set_origin(subscript.lower)
            return list_free_indices(term)[0]
        if not (subscript.is_Symbol or isinstance(subscript, sp.Idx)):
            raise ConversionError(f"the index {subscript} is not a symbol or an integer")
        if size.is_anonymous and isinstance(binding := self._bindings.get(subscript.name), Term):
            return binding
        return self._bind_name(subscript.name, Index(subscript.name, size))

    def _set_origin(self, origin: Any) -> None:
        if origin not in (0, 1) or self._origin not in (None, origin):
            raise ConversionError("subscripts must all count from 0, or all from 1")
        self._origin = int(origin)

    def _bind_name[Binding](self, name: str, binding: Binding) -> Binding:
        if self._bindings.setdefault(name, binding) != binding:
            raise ConversionError(f"{name} stands for two different things in one step")
        return binding

    def _convert_operation(self, expression: Any, operator: Operator) -> Term:
        # An Inverse also holds its exponent.
        operands = expression.args[:1] if operator is Operator.INVERSE else expression.args
        return build_term(operator, *map(self.convert_expression, operands))

    def _convert_function(self, expression: Any, name: str) -> Term:
        if convert_shape(expression.args[0]) != SCALAR:
            raise ConversionError(f"{type(expression).__name__} of a matrix is not supported")
        return Elementwise(name, self.convert_expression(expression.args[0]))

    def _convert_rational(self, number: Any) -> Term:
        magnitude = Number(Fraction(abs(number.p), number.q))
        return -magnitude if number.p < 0 else magnitude

    def _convert_float(self, number: Any) -> Term:
        """Return the simplest rational within rounding: 0.1 + 0.2 is 3/10, and 1 / 3 is a third."""
        exact = Fraction(float(number))
        simple = exact.limit_denominator(10**4)
        is_close = abs(simple - exact) * 10**15 < abs(exact)
        return self._convert_rational(sp.Rational(simple if is_close else f"{float(number):.15g}"))

    def _convert_symbol(self, symbol: Any) -> Term:
        if symbol in self._bound_variables:
            return self._bound_variables[symbol]
        if symbol.name in self._size_names or (symbol.is_integer and symbol.is_positive):
            return SizeVariable(symbol.name)
        term = Symbol(parse_symbol_name(symbol.name))
        self.scalars[term] = self._bind_name(symbol.name, symbol)
        return term

    def _convert_idx(self, idx: Any) -> Term:
        if idx in self._bound_variables or idx.upper is None:
            return self._convert_symbol(idx)
        index = Index(idx.name, _convert_size(idx.upper - idx.lower + 1))
        return index if idx.lower == 1 else index + self.convert_expression(idx.lower - 1)

    def _reject_family(self, family: Any) -> Term:
        raise ConversionError(f"the family {family} needs an index")

    def _convert_indexed(self, indexed: Any) -> Term:
        """A base without a shape takes its sizes from its first subscripts."""
        base, anonymous = indexed.base, Size(ANONYMOUS_PREFIX + indexed.base.name)
        sizes = self._family_sizes.get(base) or tuple(map(_convert_size, base.shape or ()))
        subscripts = [
            self._convert_subscript(subscript, size, self._origin or 0)
            for subscript, size in zip(
                indexed.indices, sizes or [anonymous] * indexed.rank, strict=True
            )
        ]
        sizes = sizes or tuple(s.size if isinstance(s, Index) else anonymous for s in subscripts)
        self._family_sizes[base] = sizes
        return Subscript(
            Operator.MEMBER, Symbol(parse_symbol_name(base.name), SCALAR, sizes), *subscripts
        )

    def _convert_matrix_element(self, element: Any) -> Term:
        matrix = self.convert_expression(element.parent)
        subscripts = [
            self._convert_subscript(subscript, _convert_size(size))
            for subscript, size in zip(element.args[1:], element.parent.shape, strict=True)
            if size != 1
        ]
        return Subscript(Operator.ENTRY, matrix, *subscripts) if subscripts else matrix

    def _convert_matrix_slice(self, matrix_slice: Any) -> Term:
        selectors: list[list[Term]] = []
        for (start, stop, step), size in zip(
            matrix_slice.args[1:], matrix_slice.parent.shape, strict=True
        ):
            if (start, stop, step) == (0, size, 1):
                selectors.append([])
            elif stop - start == 1:
                subscript = self._convert_subscript(start, _convert_size(size))
                selectors.append([build_unit_vector(subscript, convert_dimension(size))])
            else:
                raise ConversionError("a slice must be a whole row or a whole column")
        left, right = selectors
        return build_product(
            [*(column.T for column in left), self.convert_expression(matrix_slice.parent), *right]
        )

    def _convert_kronecker_delta(self, delta: Any) -> Term:
        bindings = [self._bound_variables.get(i) or self._bindings.get(str(i)) for i in delta.args]
        indices = list_free_indices(*(term for term in bindings if isinstance(term, Term)))
        size = indices[0].size if indices else Size(ANONYMOUS_PREFIX + "1")
        return build_term(
            Operator.DELTA,
            *(self._convert_subscript(i, size, self._origin or 0) for i in delta.args),
        )

    def _convert_add(self, addition: Any) -> Term:
        args = addition.args if addition.is_Matrix else addition.as_ordered_terms()
        summands = map(self.convert_expression, args)
        return build_sum(sorted(summands, key=lambda term: term.operator is Operator.NEGATE))

    def _convert_mul(self, product: Any) -> Term:
        is_negative = product.args[0].is_Number and product.args[0] < 0
        factors = [-product.args[0], *product.args[1:]] if is_negative else product.args
        matrices = [
            self.convert_expression(f) for f in factors if f.is_Matrix or not f.is_commutative
        ]
        fractions = [
            sp.fraction(f) if f.is_Rational or f.is_Pow else (f, 1)
            for f in factors
            if not f.is_Matrix and f.is_commutative
        ]
        numerator = [self.convert_expression(part) for part, _ in fractions if part != 1]
        denominator = [self.convert_expression(part) for _, part in fractions if part != 1]
        scalars = (
            [build_product(numerator) / build_product(denominator)] if denominator else numerator
        )
        term = build_product(scalars + matrices)
        return -term if is_negative else term

    def _convert_pow(self, power: Any) -> Term:
        base = self.convert_expression(power.base)
        if power.exp == sp.S.Half:
            return Elementwise("sqrt", base)
        return 1 / base if power.exp == -1 else base ** self.convert_expression(power.exp)

    def _convert_kronecker_product(self, product: Any) -> Term:
        return reduce(
            partial(build_term, Operator.KRONECKER), map(self.convert_expression, product.args)
        )

    def _convert_applyfunc(self, application: Any) -> Term:
        operand = self.convert_expression(application.expr)
        formula, (parameter,) = application.function.expr, application.function.variables
        if formula.func in _FUNCTION_NAMES and formula.args == (parameter,):
            return Elementwise(_FUNCTION_NAMES[formula.func], operand)
        body, variable = self.convert_expression(formula), self.convert_expression(parameter)
        try:
            return map_entries(
                lambda entry: substitute_symbols(body, {variable: entry}), operand, body
            )
        except UnsupportedTermError as error:
            raise ConversionError(f"applyfunc on {error} is not supported") from None

    def _convert_reduction(self, reduction: Any) -> Term:
        outer, inner, indices = self._bound_variables, dict(self._bound_variables), []
        for variable, lower, upper in reversed(reduction.limits):  # The outermost is the last.
            if bound := upper.free_symbols & inner.keys():
                raise ConversionError(
                    f"the limit {upper} depends on the index {min(map(str, bound))}"
                )
            if lower not in (0, 1):
                raise ConversionError(f"a sum starts at {lower}, not at 0 or 1")
            indices.append(Index(variable.name, _convert_size(upper - lower + 1)))
            inner[variable] = indices[-1] if lower else indices[-1] - 1
        self._bound_variables = inner
        try:
            body = self.convert_expression(reduction.function)
        finally:
            self._bound_variables = outer
        operator = Operator.SUM if isinstance(reduction, sp.Sum) else Operator.PRODUCT
        return reduce(partial(self._build_binder, operator), reversed(indices), body)

    def _convert_derivative(self, derivative: Any) -> Term:
        body = self.convert_expression(derivative.expr)
        variables = map(self.convert_expression, derivative.variables)
        return reduce(partial(_build_derivative, Operator.GRADIENT), variables, body)


def _list_sizes(node: Any) -> Iterable[Any]:
    """Return the expressions in the SymPy `node` that are dimensions or upper limits."""
    if isinstance(node, sp.MatrixSymbol | sp.Identity):
        return tuple(node.shape)
    if isinstance(node, sp.Sum | sp.Product):
        return [limit[-1] for limit in node.limits]
    return node.args[1:] if isinstance(node, FamilyNode | sp.Idx) else ()


def _convert_size(expression: Any) -> Size:
    dimension = convert_dimension(expression)
    if len(dimension) > 1:
        raise ConversionError(f"an index runs over the product {expression}")
    return compute_length(dimension)


def _build_derivative(operator: Operator, body: Term, *variables: Term) -> Term:
    for variable in variables:
        if not (
            get_root_symbol(variable)
            if operator is Operator.GRADIENT
            else isinstance(variable, Symbol)
        ):
            raise ConversionError("a derivative must be by a symbol, a member or an entry")
    if not infer_shape(operator, body.shape, *(variable.shape for variable in variables))[1]:
        raise ConversionError("this derivative has more than two indices; use a Differential")
    return build_term(operator, body, *variables)


_OPERATOR_CLASSES = {sympy_class: operator for operator, sympy_class in SYMPY_OPERATORS.items()}
_OPERATOR_CLASSES |= {sp.Adjoint: Operator.TRANSPOSE, sp.DiagonalOf: Operator.DIAGONAL}

#: Each rule takes the converter `c` and an instance `e` of the class.
_CONVERSION_RULES: frozendict[type, Callable[[TermConverter, Any], Term]] = frozendict(
    {
        **{
            k: partial(TermConverter._convert_operation, operator=v)
            for k, v in _OPERATOR_CLASSES.items()
        },
        **{k: partial(TermConverter._convert_function, name=v) for k, v in _FUNCTION_NAMES.items()},
        OperatorNode: TermConverter._convert_node,
        FamilyNode: TermConverter._reject_family,
        sp.Rational: TermConverter._convert_rational,
        sp.Float: TermConverter._convert_float,
        Pi: lambda c, e: PI,
        Exp1: lambda c, e: build_exp(ONE),
        sp.Symbol: TermConverter._convert_symbol,
        sp.Idx: TermConverter._convert_idx,
        sp.MatrixSymbol: lambda c, e: Symbol(parse_symbol_name(e.name), convert_shape(e)),
        sp.Identity: lambda c, e: build_identity(convert_shape(e)[0]),
        sp.ZeroMatrix: lambda c, e: build_zero(convert_shape(e)),
        sp.OneMatrix: lambda c, e: build_ones(convert_shape(e)),
        sp.Indexed: TermConverter._convert_indexed,
        MatrixElement: TermConverter._convert_matrix_element,
        sp.MatrixSlice: TermConverter._convert_matrix_slice,
        sp.KroneckerDelta: TermConverter._convert_kronecker_delta,
        sp.Add: TermConverter._convert_add,
        sp.Mul: TermConverter._convert_mul,
        sp.Pow: TermConverter._convert_pow,
        sp.KroneckerProduct: TermConverter._convert_kronecker_product,
        ElementwiseApplyFunction: TermConverter._convert_applyfunc,
        ExprWithIntLimits: TermConverter._convert_reduction,
        sp.Derivative: TermConverter._convert_derivative,
    }
)
