"""Each paper's archive readers, simulator, comparisons and figures."""
