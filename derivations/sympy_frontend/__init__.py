"""The Python frontend: SymPy expressions to terms and back. Neither direction simplifies."""
