"""One package for each analysis that a survey file can name."""
