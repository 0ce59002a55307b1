"""The symbolic check, and the trusted base: only this package constructs a `Theorem`."""
