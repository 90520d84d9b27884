"""Wang & Rowan-Robinson (2010): the IIFSCz's luminosity function and clustering."""
