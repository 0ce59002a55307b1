"""From a syntax tree to a term: name resolution, shape inference, and a rule for each notation."""
