"""The built wheel is complete: it runs away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target=wheel",
        f"--directory={directory}",
    ]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = directory.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(directory / "site")
    return directory / "site"


def test_it_holds_both_packages_with_their_data_and_nothing_else(site_directory):
    def list_files(directory):
        paths = (
            path for name in ("derivations", "numeric") for path in (directory / name).rglob("*")
        )
        return {p.relative_to(directory) for p in paths if p.suffix in (".py", ".html", ".typed")}

    assert list_files(site_directory) == list_files(ROOT)
    assert Path("derivations/reports/templates/page.html") in list_files(site_directory)
    assert {p.name for p in site_directory.iterdir() if not p.suffix} == {"derivations", "numeric"}


def test_audit_runs_from_it(site_directory, tmp_path):
    script = """
import sys
from importlib.metadata import entry_points
(command,) = entry_points(group="console_scripts", name="derivations")
code = command.load()(["audit", "--format", "html"])
for name, module in list(sys.modules.items()):
    if name.partition(".")[0] in ("derivations", "numeric"):
        assert module.__file__.startswith(sys.argv[1]), module
sys.exit(code)
"""
    process = subprocess.run(
        [sys.executable, "-c", script, str(site_directory)],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site_directory)},
        capture_output=True,
        encoding="utf-8",
    )
    assert (process.returncode, process.stderr) == (0, "")
    assert "<math" in process.stdout
