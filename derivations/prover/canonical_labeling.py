"""A canonical labeling of a product of indexed factors, which is a graph up to isomorphism."""

from collections.abc import Callable, Container, Sequence
from fractions import Fraction

type Rational = int | Fraction
type Indices = tuple[int, ...]
#: An atom's identifier, its indices and its exponent.
type Factor = tuple[int, Indices, Rational]
#: All the orders of its indices in which an atom has the same value.
type SymmetricOrders = Callable[[int, Indices], Sequence[Indices]]
#: The labels given so far, how many of them are slots, and the factors still to append.
type _SearchState = tuple[dict[int, int], int, tuple[int, ...]]

#: In an atom's definition, its slots count from 0 and its summed indices from here.
FIRST_SUMMED_LABEL = 1000


def group_connected_factors(factors: list[Factor], summed: Container[int]) -> list[list[Factor]]:
    """Partition `factors` into the components that the `summed` indices connect."""
    groups: list[tuple[set[int], list[Factor]]] = []
    for factor in factors:
        linking, members = {i for i in factor[1] if i in summed}, [factor]
        for group in [group for group in groups if not linking.isdisjoint(group[0])]:
            groups.remove(group)
            linking |= group[0]
            members += group[1]
        groups.append((linking, members))
    return [members for _, members in groups]


def label_canonically(
    factors: Sequence[Factor],
    summed: Container[int],
    list_orders: SymmetricOrders,
    consume_work: Callable[[int], None],
) -> tuple[tuple[Factor, ...], list[dict[int, int]]]:
    """Relabel the connected product `factors` so that isomorphic products become equal.

    Return the relabelled factors, and each mapping of indices to labels that produces them.
    """
    options = [(atom, exponent, list_orders(atom, indices)) for atom, indices, exponent in factors]
    states: list[_SearchState] = [({}, 0, tuple(range(len(factors))))]
    prefix: list[Factor] = []
    least_atom = min(options)[0]
    for _ in factors:
        best: Factor | None = None
        ties: list[_SearchState] = []
        consume_work(len(states) * (len(factors) - len(prefix)))
        for labels, slot_count, remaining in states:
            for position in remaining:
                atom, exponent, orderings = options[position]
                if labels.keys().isdisjoint(orderings[0]) if labels else atom != least_atom:
                    continue
                if best is not None and atom > best[0]:
                    continue
                for indices in orderings:
                    new, count = _extend_labels(indices, labels, slot_count, summed)
                    key = (atom, tuple([new[i] for i in indices]), exponent)
                    if best is None or key < best:
                        best, ties = key, []
                    if key == best:
                        ties.append((new, count, tuple([p for p in remaining if p != position])))
        assert best is not None
        prefix.append(best)
        states = ties if len(ties) == 1 else _merge_states(ties, factors)
    return tuple(prefix), [labels for labels, _, _ in states]


def _extend_labels(
    indices: Indices, labels: dict[int, int], slot_count: int, summed: Container[int]
) -> tuple[dict[int, int], int]:
    """Give each new one of `indices` the next slot or, if it is `summed`, the next summed label."""
    new = labels.copy()
    for i in indices:
        if i not in new:
            new[i] = FIRST_SUMMED_LABEL + len(new) - slot_count if i in summed else slot_count
            slot_count += i not in summed
    return new, slot_count


def _merge_states(ties: list[_SearchState], factors: Sequence[Factor]) -> list[_SearchState]:
    """Deduplicate the `ties` that differ only in summed indices that no remaining factor has."""
    distinct = {}
    for state in ties:
        labels, _, remaining = state
        pending = {i for position in remaining for i in factors[position][1]}
        live = frozenset(
            item for item in labels.items() if item[1] < FIRST_SUMMED_LABEL or item[0] in pending
        )
        distinct[remaining, live] = state
    return list(distinct.values())
