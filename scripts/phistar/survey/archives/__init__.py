"""Each archive's tables, assembled into one catalogue."""
