"""Bias and coverage of a survey's analyses, over mocks with known inputs."""
