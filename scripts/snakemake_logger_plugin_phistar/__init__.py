"""`snakemake --logger phistar`. Snakemake finds a plugin by this name, and loads it in any run."""

import sys
from logging import LogRecord

from snakemake_interface_logger_plugins.base import LogHandlerBase


class LogHandler(LogHandlerBase):
    """Shows a run's progress, unless the options ask for Snakemake's own account of it."""

    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        from phistar.workflow.progress import Progress

        asked = self.common_settings
        wants_details = asked.dryrun or asked.verbose or asked.printshellcmds or asked.debug_dag
        self._progress = None if wants_details or asked.quiet else Progress()

    def emit(self, record: LogRecord) -> None:
        """Show one of Snakemake's records."""
        if self._progress:
            self._progress.show(record, self.format(record))
        else:
            print(self.format(record), file=sys.stderr)

    def close(self) -> None:
        """End the display."""
        if self._progress:
            self._progress.close()
        super().close()
