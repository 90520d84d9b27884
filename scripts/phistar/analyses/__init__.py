"""Whole analyses: from a sample and its settings to tables and a summary."""
