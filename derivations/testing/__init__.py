"""Mathematics in a test suite."""
