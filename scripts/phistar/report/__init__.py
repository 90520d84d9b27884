"""The HTML reports, provenance, and comparisons with published and with earlier results."""
