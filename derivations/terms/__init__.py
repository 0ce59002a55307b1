"""The intermediate representation: hash-consed, read-only terms, each with a shape."""
