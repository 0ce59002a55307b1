"""Course notes: a checked argument, laid out as in a textbook."""
