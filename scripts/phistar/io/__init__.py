"""Reading catalogues, and writing result tables and summaries."""
