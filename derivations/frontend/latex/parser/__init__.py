"""Tokens to a syntax tree. The parser consumes all its input or fails; it never drops a token."""
