"""Ambiguities of syntax. One `Choices` resolves each of them, and so is one interpretation."""

from collections.abc import Hashable, Iterator
from itertools import islice

from derivations.frontend.limits import MAX_INTERPRETATIONS


class Choices:
    """Takes option `selected[key]` at each choice point, and by default option 0, the likeliest."""

    def __init__(self, selected: dict[Hashable, int] | None = None) -> None:
        self.selected = selected or {}
        #: The number of options at each choice point that has been reached.
        self.option_counts: dict[Hashable, int] = {}
        #: The description of each option that was taken and has one.
        self.notes: dict[Hashable, str] = {}

    def choose_option(self, key: Hashable, *options: str) -> int:
        """Return the index of the option taken at `key`. `options` are their descriptions."""
        self.option_counts[key] = len(options)
        index = min(self.selected.get(key, 0), len(options) - 1)
        if options[index]:
            self.notes[key] = options[index]
        return index


def iter_choices(first: Choices | None = None) -> Iterator[Choices]:
    """Yield each combination of options, `first` and the likeliest ones first.

    The caller must parse with each before it takes the next, since that finds the choice points.
    """
    queue = [first.selected, {}] if first and first.selected else [{}]
    for selected in islice(queue, MAX_INTERPRETATIONS):
        yield (choices := Choices(selected))
        for key, count in choices.option_counts.items():
            if key not in selected and len(queue) < MAX_INTERPRETATIONS:
                others = (selected | {key: option} for option in range(1, count))
                queue += [other for other in others if other not in queue]
