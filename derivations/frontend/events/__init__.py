"""From sentences and drafts to the steps and remarks of an argument."""
