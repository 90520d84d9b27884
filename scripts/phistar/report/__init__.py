"""Result files: tables, summaries and the HTML report."""
