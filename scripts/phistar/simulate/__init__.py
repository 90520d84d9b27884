"""Surveys with a known answer."""
