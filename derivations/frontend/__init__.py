"""The document frontend: LaTeX, Markdown and notebooks to steps. `pipeline` runs the stages."""
