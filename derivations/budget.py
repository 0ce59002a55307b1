"""Limits on work. They count operations, not seconds, so a verdict is the same on any machine."""

#: The limit for one step, over all its interpretations and repairs. A unit is about a microsecond.
STEP_LIMIT = 1_500_000


class BudgetExceededError(Exception):
    """More work was spent than a `Budget` allows."""


class _Counter:
    __slots__ = ("spent",)

    def __init__(self) -> None:
        self.spent: float = 0


class Budget:
    """At most `work` units. Work spent in it also counts against its `parent`, if it has one."""

    __slots__ = ("_counter", "_limit")

    def __init__(self, work: float = STEP_LIMIT, parent: Budget | None = None) -> None:
        self._counter: _Counter = parent._counter if parent else _Counter()
        self._limit: float = min(self._counter.spent + work, parent._limit) if parent else work

    def consume_work(self, work: float) -> None:
        """Count `work` units; raise `BudgetExceededError` if that exceeds the limit."""
        self._counter.spent += work
        if self._counter.spent > self._limit:
            raise BudgetExceededError

    @property
    def is_exceeded(self) -> bool:
        return self._counter.spent > self._limit
