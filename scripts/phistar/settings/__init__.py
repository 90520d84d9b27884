"""The blocks of a survey file, a module for each topic."""
