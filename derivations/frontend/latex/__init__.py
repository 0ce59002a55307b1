"""One formula: lexer, macro expander, normalizer, statement splitter and parser."""
