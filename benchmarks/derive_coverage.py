"""The share of scalar functions for which `derive` gives a proved closed form.

    python benchmarks/derive_coverage.py CASES.jsonl [--show]

Each case of the topic "gradient" is a document that ends in a claim about a derivative. The
function is taken as the checker parsed it, with the document's hypotheses, and is given to `derive`
in LaTeX. It counts if `check` reads the printed passage back with every step proved.
"""

import argparse
import json
import tempfile
from pathlib import Path

from derivations import check, derive
from derivations.checker.driver import check_until, get_style, list_steps
from derivations.errors import UsageError, VerificationError
from derivations.notes.blocks import Math
from derivations.notes.declarations import build_declarations
from derivations.terms.latex_printer import format_latex
from derivations.terms.operators import Operator
from derivations.terms.traversal import list_free_symbols, traverse_preorder
from derivations.workspace.runner import Workspace


def extract_request(path: Path) -> tuple[str, str, str] | None:
    """Return the function, variable and declarations of the last gradient of a scalar in `path`."""
    argument = Workspace().load_document(str(path)).build_argument()
    for step in [step for step in list_steps(argument) if step.reading][-1:]:
        gradients = [
            term
            for term in traverse_preorder(step.reading.lhs)
            if term.operator is Operator.GRADIENT
        ]
        for gradient in gradients[:1]:
            checked_step, (body, variable) = check_until(argument, step), gradient.args
            function, _, context = checked_step.unfold_definitions(body, uses_point_values=False)
            if function.is_scalar:
                style = get_style(argument)
                inlines = build_declarations(
                    list_free_symbols(function), context.constraints, style
                )
                let = "".join(f"${i.latex}$" if isinstance(i, Math) else str(i) for i in inlines)
                return format_latex(function, style), format_latex(variable, style), let
    return None


def run_derive(request: tuple[str, str, str], directory: Path) -> tuple[bool, str]:
    try:
        result = derive(*request)
    except (VerificationError, UsageError) as error:
        return False, str(error)
    passage = directory / "passage.md"
    passage.write_text(result.markdown)
    verdicts = {step.verdict for step in check(passage).steps} - {"given"}
    if verdicts != {"proved"}:
        return False, f"read back as {', '.join(sorted(verdicts))}"
    return True, result.latex


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--show", action="store_true", help="print the closed forms too")
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.cases.read_text().splitlines()]
    cases = [case for case in cases if case["topic"] == "gradient"]
    results, skipped_ids = [], []
    with tempfile.TemporaryDirectory() as name:
        for case in cases:
            document = Path(name, "case" + case["suffix"])
            document.write_text(case["text"])
            if (request := extract_request(document)) is None:
                skipped_ids.append(case["id"])
                continue
            is_proved, text = run_derive(request, Path(name))
            results.append(is_proved)
            if options.show or not is_proved:
                print(
                    f"{case['id']} {'proved' if is_proved else 'MISSED'}: {request[0]}  ->  {text}"
                )
    print(
        f"No derivative of a scalar was parsed in {len(skipped_ids)} cases: {' '.join(skipped_ids)}"
    )
    print(f"{sum(results)} of {len(results)} proved ({sum(results) / len(results):.1%})")


if __name__ == "__main__":
    main()
