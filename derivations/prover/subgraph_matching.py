"""Find a product of indexed factors inside another."""

from collections.abc import Container, Iterator, Sequence

from derivations.prover.canonical_labeling import Factor, SymmetricOrders


def match_subproduct(
    pattern: Sequence[Factor],
    pattern_summed: Container[int],
    factors: list[Factor],
    summed: Container[int],
    list_orders: SymmetricOrders,
) -> Iterator[tuple[dict[int, int], list[Factor]]]:
    """Yield each embedding of `pattern` in `factors`: the index mapping, and the other factors.

    An index that is in `pattern_summed` must map to one in `summed` that occurs nowhere else.
    """

    def extend_match(
        k: int, mapping: dict[int, int], rest: list[Factor]
    ) -> Iterator[tuple[dict[int, int], list[Factor]]]:
        if k == len(pattern):
            consumed = [target for i, target in mapping.items() if i in pattern_summed]
            shared = {target for i, target in mapping.items() if i not in pattern_summed}
            shared.update(i for factor in rest for i in factor[1])
            if len(set(consumed)) == len(consumed) and shared.isdisjoint(consumed):
                yield mapping, rest
            return
        atom, pattern_indices, exponent = pattern[k]
        for position, factor in enumerate(rest):
            if factor[0] != atom or factor[2] != exponent or factor in rest[:position]:
                continue
            for indices in list_orders(atom, factor[1]):
                new = mapping.copy()
                if all(
                    new.setdefault(i, target) == target
                    and (i not in pattern_summed or target in summed)
                    for i, target in zip(pattern_indices, indices, strict=True)
                ):
                    yield from extend_match(k + 1, new, rest[:position] + rest[position + 1 :])

    return extend_match(0, {}, factors)


def expand_powers(factors: Sequence[Factor]) -> list[Factor]:
    """Write small integer powers in `factors` as repeated factors, for partial matches."""
    return [
        single
        for atom, indices, e in factors
        for single in (
            [(atom, indices, 1)] * int(e) if e % 1 == 0 and 1 < e < 9 else [(atom, indices, e)]
        )
    ]
