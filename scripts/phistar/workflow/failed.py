"""What a failed step leaves in place of its outputs, so that the rest of a run goes on."""

from collections.abc import Callable, Sequence
from pathlib import Path

from phistar.errors import StepFailedError
from phistar.results import Origin, ResultTable, failure

FIGURES, TABLES = (".png", ".pdf"), (".ecsv", ".tex")


def can_stand_in(outputs: Sequence[Path], *, is_inherited: bool) -> bool:
    """Whether every one of the `outputs` has a stand-in, and the failure will reach the summary."""
    suffixes = {path.suffix for path in outputs}
    is_recorded = is_inherited or bool(suffixes & {".pickle", ".json"})
    return is_recorded and suffixes <= {".pickle", ".json", *FIGURES, *TABLES}


def write_stand_ins(
    outputs: Sequence[Path],
    cause: StepFailedError,
    origin: Origin,
    save: Callable[[Path, object], None],
) -> None:
    """Write the `cause` to each of the `outputs`: as a figure, a table, a summary or a pickle."""
    from phistar.io.result_tables import write_table
    from phistar.io.summary import write_summary

    for path in outputs:
        if path.suffix in FIGURES:
            from phistar.figures import left_out_figure, save_figure

            save_figure(path, origin, left_out_figure, cause)
        elif path.suffix in TABLES:
            write_table(path, ResultTable("This step failed.", {"left_out": [str(cause)]}), origin)
        elif path.suffix == ".json":
            write_summary(path, failure(cause.step, cause, is_requested=True))
        else:
            save(path, cause)
