"""Parametric functions φ(x, z), each defined once for fits, simulations, labels and references."""
