"""The document as sentences, and what their words say of the formulas in them."""
