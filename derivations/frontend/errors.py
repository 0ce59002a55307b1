"""The exceptions of the document frontend. Each message names the cause, for the user."""


class ParseError(Exception):
    """A formula cannot be parsed or elaborated, so its steps are `unchecked`."""


class SourceError(Exception):
    """A file cannot be loaded as a document."""
