- id: derivations
  name: derivations
  description: Check the matrix calculus in LaTeX, Markdown and notebooks
  # A commit holds only some of the documents, so the share that is checked says little.
  entry: derivations check --min-checked 0
  language: python
  # By name, since pre-commit has no type for R Markdown or Sweave.
  files: '(?i)\.(tex|rnw|ipynb|md|markdown|qmd|rmd)$'
  require_serial: true
