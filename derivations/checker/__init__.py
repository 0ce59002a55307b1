"""The checker: roles, verdicts, root causes and repairs."""
