"""Time every interface, and measure the speed targets as ratios within one run."""

import argparse
import compileall
import os
import platform
import tempfile
from pathlib import Path

from benchmarks.suites import SUITES, BenchmarkSetup
from benchmarks.timing import ROOT


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog="suites:\n"
        + "\n".join(f"  {name:12}{suite.__doc__}" for name, suite in SUITES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="default: all")
    parser.add_argument(
        "--documents", type=Path, action="append", default=[], help="a directory of real documents"
    )
    parser.add_argument(
        "--shared",
        type=Path,
        default=ROOT.parent / "shared",
        help="the directory that holds tools/peers.py and cases/identities.jsonl",
    )
    parser.add_argument("--scale", type=float, default=1, help="0.1 makes inputs a tenth the size")
    parser.add_argument("--repeats", type=int, default=3, help="runs, of which the fastest counts")
    options = parser.parse_args()
    if unknown := set(options.suites) - SUITES.keys():
        parser.error(f"no suite is called {unknown.pop()}; the suites are {', '.join(SUITES)}")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for package in ("derivations", "numeric"):  # As an installer does, and did for the peers.
        compileall.compile_dir(ROOT / package, quiet=1)
    with tempfile.TemporaryDirectory() as temporary_directory:
        document_directories = [directory.resolve() for directory in options.documents]
        setup = BenchmarkSetup(
            Path(temporary_directory),
            options.shared.resolve(),
            document_directories,
            options.scale,
            options.repeats,
        )
        for name in sorted(options.suites or SUITES, key=list(SUITES).index):
            print(f"\n{name}: {SUITES[name].__doc__}")
            line = None
            for line in SUITES[name](setup):
                print(f"  {line}", flush=True)
            if line is None:
                print(f"  skipped: the peers and their cases are not in {options.shared}")


main()
