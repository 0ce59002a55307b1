"""Limits on input, all far above real use."""

MAX_FILE_BYTES = 8 * 2**20
#: A notebook is mostly images.
MAX_NOTEBOOK_BYTES = 16 * MAX_FILE_BYTES
MAX_FORMULA_LENGTH = 200_000
#: The tokens that the macros of one formula may produce.
MAX_EXPANSION_TOKENS = 50_000
MAX_NESTING_DEPTH = 60
MAX_DIGITS = 200
MAX_INTERPRETATIONS = 40
#: A larger constant size is checked as a symbolic one.
MAX_CONSTANT_SIZE = 12
