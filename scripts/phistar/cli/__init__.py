"""The phistar command."""
