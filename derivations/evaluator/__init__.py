"""The numeric check: terms to arrays through `numeric`. It shares no rule with the prover."""
