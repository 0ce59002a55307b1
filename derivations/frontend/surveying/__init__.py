"""What the whole document shows of each name."""
