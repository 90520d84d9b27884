"""Paragraphs of method, written from the settings that ran."""
