"""Propositions about terms, the contexts that assume them, and the goals of both checks."""
