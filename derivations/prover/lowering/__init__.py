"""From a primitive term to the polynomial for one of its entries.

A rule takes the context, a term, and the row and column of the entry. Each of those is a tuple
with one index for each tensor factor of the dimension.
"""
