"""The benchmark suites. Each yields the lines of its result."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import inputs
from benchmarks.timing import Run, run_fastest, run_interleaved, run_python, select_fastest_rows
from derivations.workspace.runner import Workspace

_CLI = ["-m", "derivations"]
_CHECK = [*_CLI, "check", "--format", "concise"]
_WARM = ["-m", "benchmarks.warm_calls"]
_STAGES = ("loading", "scanning and lexing", "parsing and elaboration", "checking")
_PEERS = {
    "sympy": "sympy",
    "sympy-explicit": "sympy",
    "sympy-numeric": "sympy",
    "tensorgrad": "tensorgrad",
    "math-verify": "math_verify",
    "scieqlint": "scieqlint",
}


@dataclass(frozen=True)
class BenchmarkSetup:
    temporary_directory: Path
    shared: Path
    document_directories: list[Path]
    scale: float
    repeats: int

    def scale_count(self, full: int) -> int:
        return max(1, round(full * self.scale))

    def write_file(self, name: str, text: str) -> Path:
        (path := self.temporary_directory / name).parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def create_directory(self, count: int) -> Path:
        for seed in range(count):
            self.write_file(f"files-{count}/{seed}.tex", inputs.generate_steps(20, seed))
        return self.temporary_directory / f"files-{count}"

    def load_cases(self) -> tuple[Path, list[Any], list[Path]] | None:
        """The labelled identities: as one file for the peers, as data, and as documents."""
        source = self.shared / "cases/identities.jsonl"
        if not (source.is_file() and self.peers.is_file()):
            return None
        lines = source.read_text(encoding="utf-8").splitlines()[:: self.stride]
        cases = [json.loads(line) for line in lines]
        documents = [
            self.write_file(f"cases/{k}{c['suffix']}", c["text"]) for k, c in enumerate(cases)
        ]
        return self.write_file("cases.jsonl", "\n".join(lines)), cases, documents

    @property
    def stride(self) -> int:
        return max(1, round(1 / self.scale))

    @property
    def peers(self) -> Path:
        return self.shared / "tools/peers.py"


def _format_target(is_met: bool, target: str) -> str:
    return f"target {target}: {'met' if is_met else 'MISSED'}"


def _get_summary(run: Run) -> str:
    return run.output.splitlines()[-1]


def _format_counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in sorted(counts.items()))


def measure_features(setup: BenchmarkSetup) -> Iterator[str]:
    """Each interface, on a small and a large input."""
    for count in (10, setup.scale_count(500)):
        document = setup.write_file(f"steps-{count}.tex", inputs.generate_steps(count))
        last = document.read_text().rpartition(" = ")[0].count("\n") + 1
        script = setup.write_file(f"claims_{count}.py", inputs.generate_script(count))
        let = r"$A, B, C \in \mathbb{R}^{n \times n}$, $x \in \mathbb{R}^n$"
        commands: dict[str, list[object]] = {
            "check": [*_CHECK, document],
            "check --format html": [*_CHECK, document, "--format", "html"],
            "explain": [*_CLI, "explain", f"{document}:{last}"],
            "notes": [*_CLI, "notes", document, "-o", "notes.md"],
            "audit": [*_CLI, "audit", script],
            "pytest": ["-m", "pytest", "-q", "--derivations", document],
            "derive": [
                *_CLI,
                "derive",
                inputs.generate_function(count // 10 + 1),
                "--wrt=x",
                "--let",
                let,
            ],
        }
        runs = run_fastest(setup.repeats, *commands.values(), cwd=setup.temporary_directory)
        for name, run in zip(commands, runs, strict=True):
            size = f"{count // 10 + 1} terms" if name == "derive" else f"{count} steps"
            yield f"{name}, {size}: {run.wall:.2f} s, {run.megabytes:.0f} MB"
        row = run_python(*_WARM, "verify", count).rows[0]
        each = 1000 * row["seconds"] / count
        yield f"verify, {count} calls, warm: {each:.2f} ms each ({_format_counts(row['counts'])})"
    for names in ([], ["cookbook"]):
        (run,) = run_fastest(setup.repeats, [*_CLI, "audit", *names])
        yield f"audit {names[0] if names else '(default)'}: {run.wall:.2f} s. {_get_summary(run)}"


def measure_identity(setup: BenchmarkSetup) -> Iterator[str]:
    """One true identity in a warm process, beside SymPy."""
    if loaded := setup.load_cases():
        file, cases, documents = loaded
        commands = ([*_WARM, call, *documents] for call in ("check", "stages"))
        runs = run_interleaved(setup.repeats, [setup.peers, "sympy", file], *commands)
        rows = [
            (peer["seconds"], ours["seconds"], *staged["stages"])
            for case, peer, ours, staged in zip(cases, *map(select_fastest_rows, runs), strict=True)
            if peer["outcome"] == "proved" and set(case["expect"].values()) == {"true"}
        ]
        peer, ours, *stages = (1000 * median(times) for times in zip(*rows, strict=True))
        yield f"median of {len(rows)} that SymPy proves: {ours:.2f} ms, SymPy {peer:.2f} ms"
        yield f"{peer / ours:.1f}x faster; {_format_target(peer >= 5 * ours, '5x')}"
        for name, time in zip(_STAGES, stages, strict=True):
            yield f"{name}: {time:.2f} ms"
        yield f"the checks alone: {peer / stages[-1]:.1f}x faster"


def measure_identities(setup: BenchmarkSetup) -> Iterator[str]:
    """All the labelled identities in one process, beside SymPy at one random point."""
    if loaded := setup.load_cases():
        file, _, documents = loaded
        peer, ours = run_fastest(
            setup.repeats, [setup.peers, "sympy-numeric", file], [*_CHECK, "--jobs=1", *documents]
        )
        yield f"{len(documents)} cases: {ours.cpu:.2f} s of CPU, sympy-numeric {peer.cpu:.2f} s"
        yield _get_summary(ours)
        yield f"{peer.cpu / ours.cpu:.1f}x faster; {_format_target(peer.cpu >= 2 * ours.cpu, '2x')}"


def measure_startup(setup: BenchmarkSetup) -> Iterator[str]:
    """One document, whole process, beside importing SymPy."""
    documents = sorted(setup.shared.glob("sources/gaussian-*.md"))
    documents.append(setup.write_file("twenty-steps.tex", inputs.generate_steps(20)))
    commands = ([*_CHECK, document] for document in documents)
    sympy, *runs = run_fastest(3 * setup.repeats, ["-c", "import sympy"], *commands)
    yield f"import sympy: {sympy.wall:.3f} s"
    for document, run in zip(documents, runs, strict=True):
        ratio = run.wall / sympy.wall
        yield f"{document.name}: {run.wall:.3f} s, {ratio:.2f}x; {_format_target(ratio <= 1, '1x')}"


def measure_length(setup: BenchmarkSetup) -> Iterator[str]:
    """A document of 10,000 steps beside one of 1,000."""
    counts = setup.scale_count(1000), 10 * setup.scale_count(1000)
    documents = [
        setup.write_file(f"steps-{count}.tex", inputs.generate_steps(count)) for count in counts
    ]
    short, long = runs = run_fastest(
        setup.repeats, *([*_CHECK, document] for document in documents)
    )
    for count, run in zip(counts, runs, strict=True):
        yield f"{count} steps: {run.wall:.2f} s, {run.megabytes:.0f} MB. {_get_summary(run)}"
    is_met = long.wall <= 11 * short.wall and long.megabytes <= 400
    yield f"{long.wall / short.wall:.1f}x the time; {_format_target(is_met, '11x and 400 MB')}"


def measure_cores(setup: BenchmarkSetup) -> Iterator[str]:
    """A directory of documents on two cores beside one."""
    real_paths = Workspace().discover_files(map(str, setup.document_directories)).paths
    paths = real_paths[:: setup.stride] or [setup.create_directory(setup.scale_count(200))]
    command = [*_CLI, "check", "--format", "json", *paths]
    one, two = run_fastest(setup.repeats, [*command, "--jobs=1"], [*command, "--jobs=2"])
    description = f"{len(paths)} real" if real_paths else f"{setup.scale_count(200)} generated"
    same, ratio = one.output == two.output, one.wall / two.wall
    yield f"{description} documents: {one.wall:.2f} s on one core, {two.wall:.2f} s on two"
    yield f"the reports {'are the same' if same else 'DIFFER'}"
    yield f"{ratio:.2f}x faster; {_format_target(same and ratio >= 1.7, '1.7x')}"


def measure_growth(setup: BenchmarkSetup) -> Iterator[str]:
    """Ten times the usual size, and ten times again. Times leave out the start of the process."""

    def make_writer(text: Callable[[int], str]) -> Callable[[int], Path]:
        return lambda count: setup.write_file(f"{text.__name__}-{count}.tex", text(count))

    kinds = {
        "terms in a step": (make_writer(inputs.generate_terms), 5),
        "steps in a chain": (make_writer(inputs.generate_chain), 10),
        "nested definitions": (make_writer(inputs.generate_network), 2),
        "macros": (make_writer(inputs.generate_macros), 50),
        "files": (setup.create_directory, 2),
    }
    for name, (create_input, base_count) in kinds.items():
        counts = [setup.scale_count(base_count) * factor for factor in (1, 10, 100)]
        runs = run_fastest(
            setup.repeats, *([*_WARM, "check", create_input(count)] for count in counts)
        )
        for count, run, before in zip(counts, runs, [None, *runs], strict=False):
            row = run.rows[0]
            line = f"{count} {name}: {row['seconds']:.3f} s, {run.megabytes:.0f} MB"
            if before:
                time = row["seconds"] / before.rows[0]["seconds"]
                line += (
                    f"; {time:.1f}x the time, {run.megabytes / before.megabytes:.1f}x the memory"
                )
            yield f"{line} ({_format_counts(row['counts'])})"


def measure_peers(setup: BenchmarkSetup) -> Iterator[str]:
    """The verdicts and times of each installed peer on the labelled identities."""
    if loaded := setup.load_cases():
        file, cases, documents = loaded
        rows = run_python(*_WARM, "check", *documents).rows
        yield from _summarize_rows(
            "derivations", cases, [r | {"outcome": _get_outcome(r)} for r in rows]
        )
        for name, module in _PEERS.items():
            if find_spec(module):
                yield from _summarize_rows(name, cases, run_python(setup.peers, name, file).rows)
            else:
                yield f"{name}: not installed"


def _get_outcome(row: Any) -> str:
    """Return the most severe verdict in the counts of `row`."""
    order = ("wrong", "conditional", "inherited", "unchecked", "tested", "proved")
    return next((verdict for verdict in order if verdict in row["counts"]), "given")


def _summarize_rows(name: str, cases: list[Any], rows: list[Any]) -> Iterator[str]:
    times = [row["seconds"] for row in rows]
    yield f"{name}: {sum(times):.2f} s of CPU in all, median {1000 * median(times):.1f} ms"
    for label in ("true", "false"):
        pairs = zip(cases, rows, strict=True)
        outcomes = Counter(
            row["outcome"] for case, row in pairs if label in case["expect"].values()
        )
        yield f"  {label} claims: {_format_counts(outcomes)}"


# A child's peak memory starts at its parent's, so the suite with the largest output comes last.
SUITES = {
    "features": measure_features,
    "identity": measure_identity,
    "identities": measure_identities,
    "startup": measure_startup,
    "growth": measure_growth,
    "length": measure_length,
    "peers": measure_peers,
    "cores": measure_cores,
}
