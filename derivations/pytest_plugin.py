"""`pytest --derivations PATH...`. Pytest loads this on every run, so its own import is lazy."""

import pytest

lazy import derivations.testing.collection


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("derivations").addoption(
        "--derivations", action="store_true", help="collect each step of the documents as a test"
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("derivations"):
        config.pluginmanager.register(derivations.testing.collection)
