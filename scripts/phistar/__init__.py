"""Statistics of galaxy surveys: luminosity functions, evolution and clustering."""
