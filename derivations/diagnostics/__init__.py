"""The results of a check, as data. Every output format is a function of these."""
