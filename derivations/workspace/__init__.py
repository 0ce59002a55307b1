"""From paths to results: file discovery, settings, and checking in worker processes."""
