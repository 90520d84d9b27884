"""Estimates with their errors, the model of cosmic variance, and numerical tools."""
