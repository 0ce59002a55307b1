"""The commands and options."""

import argparse
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from derivations.reports import FORMATS
from derivations.version import __version__


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    """Parse the command line `arguments`; if they are invalid, print the usage and exit with 2."""
    if list(arguments[:1]) == ["derive"]:  # A formula may start with a minus sign.
        arguments = [
            f" {a}" if a[:1] == "-" and a[:2] != "--" and a != "-h" else a for a in arguments
        ]
    # --color also applies to the help and to usage errors, so it is parsed first.
    color_parser = argparse.ArgumentParser(add_help=False)
    color_parser.add_argument("--color", nargs="?")
    return _create_parser(color_parser.parse_known_args(arguments)[0].color != "never").parse_args(
        arguments
    )


def _parse_percentage(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(text.removesuffix("%"))) <= 100:
            return value
    raise argparse.ArgumentTypeError(f"must be from 0 to 100, not {text!r}")


def _parse_job_count(text: str) -> int:
    with suppress(ValueError):
        if (value := int(text)) >= 1:
            return value
    raise argparse.ArgumentTypeError(f"must be an integer of at least 1, not {text!r}")


def _create_parser(allows_color: bool) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="derivations",
        description="Check matrix-calculus derivations step by step.",
        color=allows_color,
    )
    parser.add_argument("--version", action="version", version=f"derivations {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    color = argparse.ArgumentParser(add_help=False)
    color.add_argument("--color", choices=("auto", "always", "never"), default="auto")
    report = argparse.ArgumentParser(add_help=False, parents=[color])
    report.add_argument("--format", choices=FORMATS, default="full")
    report.add_argument(
        "--show", choices=("failures", "unchecked", "all"), help="which steps to list"
    )
    report.add_argument("--exit-zero", action="store_true", help="exit with 0 even if a step fails")

    check = commands.add_parser(
        "check", parents=[report], help="check LaTeX, Markdown and notebooks"
    )
    check.add_argument(
        "paths", nargs="+", metavar="PATH", help="a file, a directory, or - for standard input"
    )
    check.add_argument(
        "--stdin-filename",
        default="stdin.md",
        metavar="NAME",
        help="the name and format of standard input",
    )
    check.add_argument(
        "--baseline", type=Path, metavar="FILE", help="known findings, which do not fail"
    )
    check.add_argument(
        "--update-baseline", action="store_true", help="record the present findings in the baseline"
    )
    check.add_argument(
        "--min-checked",
        type=_parse_percentage,
        metavar="PERCENT",
        help="fail if fewer of the claims are checked",
    )
    check.add_argument(
        "--jobs",
        type=_parse_job_count,
        metavar="N",
        help="processes to use (default: one for each core)",
    )

    audit = commands.add_parser(
        "audit", parents=[report], help="check derivations written in SymPy"
    )
    audit.add_argument(
        "sources", nargs="*", metavar="NAME|FILE.py", help="bundled names, or Python files to run"
    )

    explain = commands.add_parser(
        "explain", parents=[color], help="show how the steps on a line were parsed"
    )
    explain.add_argument("position", metavar="PATH:LINE", help="in a notebook, PATH:CELL:LINE")

    notes = commands.add_parser("notes", help="write course notes in which every step is checked")
    notes.add_argument("source", metavar="NAME|FILE.py|PATH")
    notes.add_argument(
        "-o", "--output", required=True, metavar="OUT", help="a .tex, .md or .ipynb file"
    )
    notes.add_argument(
        "--fragment", action="store_true", help="LaTeX to \\input, without a preamble"
    )
    notes.add_argument("--vectors", choices=("bold", "arrow", "plain"), help="default: as written")
    notes.add_argument(
        "--transpose", choices=("top", "T", "sans", "prime"), help="default: as written"
    )

    derive = commands.add_parser("derive", help="compute a gradient step by step")
    derive.add_argument("function", metavar="LATEX")
    derive.add_argument("--wrt", required=True, metavar="X", help="the variable")
    derive.add_argument(
        "--let", default="", metavar="DECLARATIONS", help="in the words that prose would use"
    )
    return parser
