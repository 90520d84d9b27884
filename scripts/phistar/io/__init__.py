"""Catalogues in, tables out."""
