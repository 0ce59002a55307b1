"""The bundled derivations, each a script as a user would write it, and the Matrix Cookbook."""
