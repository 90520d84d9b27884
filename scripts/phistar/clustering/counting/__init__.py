"""The exact pair counter."""
