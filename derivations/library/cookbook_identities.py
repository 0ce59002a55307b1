"""Every identity of the Matrix Cookbook catalogue, as one derivation."""

from derivations import cookbook

derivation = cookbook.derivation()
