"""The version of the distribution. The build backend reads it from here."""

__version__ = "0.1.0"
