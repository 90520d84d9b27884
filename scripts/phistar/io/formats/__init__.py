"""One reader for each file format. Each lists the tables of a file, and reads columns on demand."""
