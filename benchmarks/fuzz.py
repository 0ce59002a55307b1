"""Check mutated excerpts of documents, and list each kind of crash or hang once.

python benchmarks/fuzz.py MINUTES DIRECTORY...
"""

import json
import os
import signal
import sys
import tempfile
import time
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from derivations.errors import ERROR_LOG_VARIABLE
from derivations.frontend.document.loader import DOCUMENT_SUFFIXES, decode_sources
from derivations.reports import FORMATS
from derivations.reports.options import DEFAULT_OPTIONS
from derivations.workspace.runner import Workspace

FRAGMENTS = r"""
    { } ( ) [ ] ^ _ $ $$ & \\ = + - / | \| ' , . 0 1 2 -1 ^T ^{-1} ^2 _i _{ij} \frac \sum
    \sum_{i=0}^n \prod \partial \nabla \nabla^2 d \delta \log \det \sqrt \exp \odot \otimes
    \left \right \begin{align} \end{align} \begin{cases} \text{ \hat \mathbf \def\a \a
    \newcommand \propto := I ∇ ⁻¹ % <!-- --> ``` ` # \operatorname{tr} \operatorname{vec} \in
    \mathbb{R} \dots f(x) é""".split()
TIMEOUT_SECONDS = 30


class Timeout(BaseException):
    pass


def raise_timeout(*_):
    raise Timeout


def iter_excerpts(directories):
    for path in (p for directory in directories for p in sorted(Path(directory).rglob("*"))):
        if path.suffix.lower() in DOCUMENT_SUFFIXES and path.is_file():
            text = "\n\n".join(
                source.text for source in decode_sources(path.name, path.read_bytes())
            )
            excerpts = (text[start : start + 900] for start in range(0, len(text), 900))
            yield from ((path.suffix, fragment) for fragment in excerpts if fragment.count("=") > 1)


def apply_edits(suffix, text, edits):
    if suffix == ".ipynb":
        cell = {"cell_type": "markdown", "metadata": {}, "source": apply_edits(".md", text, edits)}
        text = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 0})
        edits = [edit for edit in edits[:1] if edit[0] % 5 == 0]  # Now and then, break the JSON.
    for position, deleted_count, fragment in edits:
        position %= len(text) + 1
        text = text[:position] + fragment + text[position + deleted_count :]
    return text


def find_crash(suffix, text):
    signal.alarm(TIMEOUT_SECONDS)
    try:
        result = Workspace().check_file("fuzz" + suffix, text.encode(errors="replace")).result
        for render in FORMATS.values():
            render(result, DEFAULT_OPTIONS)
    except (Timeout, Exception) as error:
        return repr(error)[:80]
    finally:
        signal.alarm(0)
    error_log = Path(os.environ[ERROR_LOG_VARIABLE])
    lines = error_log.read_text(encoding="utf-8").splitlines()
    error_log.write_text("")
    return lines[-1][:80] if lines else None


def main(minutes, *directories):
    seeds, faults, checked_suffixes = list(iter_excerpts(directories)), set(), []
    fragment = st.sampled_from(["", *FRAGMENTS]) | st.text(max_size=2)
    edit = st.tuples(st.integers(0, 2000), st.integers(0, 6), fragment)
    signal.signal(signal.SIGALRM, raise_timeout)
    error_log = tempfile.NamedTemporaryFile()  # noqa: SIM115
    os.environ[ERROR_LOG_VARIABLE] = error_log.name

    @settings(
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.randoms(use_true_random=True), st.lists(edit, min_size=1, max_size=12))
    def run_batch(random, edits):
        suffix, text = random.choice(seeds)
        text = apply_edits(
            suffix, text, [(offset + random.randrange(900), *rest) for offset, *rest in edits]
        )
        checked_suffixes.append(suffix)
        if (fault := find_crash(suffix, text)) and fault not in faults:
            faults.add(fault)
            print(json.dumps({"fault": fault, "suffix": suffix, "text": text}), flush=True)

    end = time.monotonic() + 60 * float(minutes)
    while time.monotonic() < end:
        run_batch()
    print(f"{len(checked_suffixes)} documents in {minutes} minutes, {len(faults)} kinds of fault")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
