"""Local jobs as forks of one process that has already imported the libraries.

Importing takes most jobs longer than their work does. Each job is still a process of its own, with
the folder, environment, streams and exit code that Snakemake would have given it.
"""
