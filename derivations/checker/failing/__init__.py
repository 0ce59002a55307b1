"""What becomes of a claim that does not hold: doubted, or accused and repaired."""
