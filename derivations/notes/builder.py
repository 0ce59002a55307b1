"""From checked steps to numbered displays."""

from collections.abc import Iterator

from derivations.argument import Cue, Relation, Step
from derivations.diagnostics.diagnostic import FAILING_VERDICTS, Diagnostic
from derivations.errors import InternalError
from derivations.notes.blocks import Block, ChainStep, Display, Inline, Reference
from derivations.notes.errata import build_erratum
from derivations.notes.line_breaking import split_term
from derivations.terms.latex_style import LatexStyle

#: What the notes say of a step that is neither proved nor false.
VERDICT_REMARKS = frozendict(tested="tested numerically", unchecked="not checked")


class DisplayBuilder:
    """Builds displays in `style` for steps with `diagnostics`, numbered after `display_count`."""

    def __init__(
        self, diagnostics: dict[Step, Diagnostic], style: LatexStyle, display_count: int = 0
    ) -> None:
        self.diagnostics, self.style, self.display_count = diagnostics, style, display_count
        self._numbers: dict[Step, int] = {}

    def build_displays(self, steps: list[Step]) -> Iterator[Block]:
        """Yield a display for each chain in `steps`, followed by its errata."""
        for chain in self._split_chains(steps):
            left_chunks, chain_steps = (
                self._format_sides(chain[0])[0],
                list(map(self._build_chain_step, chain)),
            )
            yield Display(
                left_chunks, chain_steps, self.assign_number(chain), self.choose_directive(chain)
            )
            yield from self.build_errata(chain)

    def assign_number(self, steps: list[Step]) -> int:
        """Give the next number to the display that holds `steps`, and return it."""
        self.display_count += 1
        self._numbers |= dict.fromkeys(steps, self.display_count)
        return self.display_count

    def choose_directive(self, steps: list[Step]) -> str:
        """Return the directive with which `check` accepts the display of `steps`."""
        verdicts = {self.diagnostics[step].verdict for step in steps}
        if not verdicts.isdisjoint(FAILING_VERDICTS):
            return "expect wrong"
        is_premise = verdicts == {"given"} and steps[0].relation is not Relation.DEFINES
        return "given" if is_premise and (steps[0].mark or steps[0].cue is Cue.CLAIM) else ""

    def build_errata(self, steps: list[Step]) -> Iterator[Block]:
        """Yield an erratum for each false one of `steps`, which are those of the latest display."""
        for position, step in enumerate(steps, 1):
            if (diagnostic := self.diagnostics[step]).verdict in FAILING_VERDICTS:
                subject = f"Step {position} of " if len(steps) > 1 else "Equation "
                cause = next(
                    (n for other, n in self._numbers.items() if other.place == diagnostic.cause),
                    None,
                )
                style = self.style._replace(named_indices=diagnostic.style.named_indices)
                yield from build_erratum(
                    diagnostic, [subject, Reference(self.display_count)], cause, style
                )

    def _split_chains(self, steps: list[Step]) -> list[list[Step]]:
        """A step joins a chain only if its left side is printed as the previous right side is."""
        chains: list[list[Step]] = []
        for step in steps:
            if not (
                chains
                and step.continues
                and self._format_sides(chains[-1][-1])[1] == self._format_sides(step)[0]
            ):
                chains.append([])
            chains[-1].append(step)
        return chains

    def _format_sides(self, step: Step) -> list[list[str]]:
        """Return the chunks of each side of `step`, which must have been parsed."""
        if (equation := self.diagnostics[step].equation) is None:
            raise InternalError(f"the step at {step.place} has no equation")
        return [split_term(side, self.style) for side in equation.sides]

    def _build_chain_step(self, step: Step) -> ChainStep:
        diagnostic = self.diagnostics[step]
        remark = (
            "false"
            if diagnostic.verdict in FAILING_VERDICTS
            else VERDICT_REMARKS.get(diagnostic.verdict)
        )
        text = "; ".join(filter(None, (step.reason, remark)))
        reason: list[Inline] = [text] if text else []
        if step.cites is not None and step.cites in self._numbers:
            reason = [f"{text}, by " if text else "by ", Reference(self._numbers[step.cites])]
        return ChainStep(diagnostic.sign, self._format_sides(step)[1], reason)
