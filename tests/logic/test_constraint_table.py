import pytest

from derivations.logic.constraint_table import ConstraintTable
from derivations.logic.goals import Goal
from derivations.logic.local_context import Assumption, LocalContext
from derivations.logic.properties import Property
from derivations.logic.propositions import Equality, HasProperty, Inequality
from derivations.source import SourceLocation, SourceSpan
from derivations.terms.sizes import Size
from derivations.terms.symbols import Symbol
from derivations.terms.term import ONE, ZERO

n, m = Size("n"), Size("m")
A, U, a = Symbol("A", ((n,), (n,))), Symbol("U", ((n,), (m,))), Symbol("a")


def test_the_table_is_closed_under_implication():
    table = ConstraintTable(
        [HasProperty(A, Property.POSITIVE_DEFINITE), HasProperty(U, Property.ORTHOGONAL)]
    )
    assert table.has_property(A, Property.SYMMETRIC)
    assert table.has_property(A.differential, Property.SYMMETRIC)
    assert not table.has_property(A.differential, Property.POSITIVE_DEFINITE)
    assert table.has_property(U, Property.ORTHONORMAL_COLUMNS)
    assert not table.has_property(U, Property.ORTHONORMAL_ROWS)
    assert table.size_order == [(n, m)] and table.find_conflict() is None


@pytest.mark.parametrize(
    ("constraints", "symbol"),
    [
        ([HasProperty(A, Property.SYMMETRIC), HasProperty(A, Property.SKEW)], A),
        ([HasProperty(A, Property.SYMMETRIC), HasProperty(A, Property.UNIT_NORM)], A),
        ([Inequality(a, ONE), Inequality(ZERO, a)], a),
    ],
)
def test_a_conflict_names_its_symbol(constraints, symbol):
    assert ConstraintTable(constraints).find_conflict() is symbol


def test_a_goal_does_not_depend_on_source_locations():
    def create_goal(line):
        location = SourceLocation("a.md", line=line)
        assumption = Assumption(HasProperty(A, Property.SYMMETRIC), SourceSpan(location, location))
        return LocalContext((assumption,)).create_goal(Equality(A.T, A))

    assert len({create_goal(1), create_goal(2), Goal((), Equality(A.T, A))}) == 2
