"""Make the text of a document safe to display."""

import re

# Control characters, bidirectional overrides and lone surrogates.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def sanitize_text(text: str) -> str:
    """Replace each unsafe character of `text` by one character, so that columns stay aligned."""
    return _UNSAFE.sub(lambda match: " " if match[0] == "\t" else "\ufffd", text)


def sanitize_line(text: str) -> str:
    """Sanitize `text`, and replace its newlines by spaces."""
    return sanitize_text(text).replace("\n", " ")
