"""Simplification and differentiation in matrix notation. Untrusted: each result is checked."""
