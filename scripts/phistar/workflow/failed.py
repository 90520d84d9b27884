"""What a failed step leaves in place of its outputs, so that the rest of a run goes on."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from phistar.errors import StepFailedError
from phistar.results import Origin, failure, failure_table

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
    for path in outputs:
        # By name, so that the code of figures and tables counts only for the rules that make them.
        if path.suffix in FIGURES:
            figures = import_module("phistar.figures")
            figures.save_figure(path, origin, figures.left_out_figure, cause)
        elif path.suffix in TABLES:
            table = failure_table("This step failed.", cause)
            import_module("phistar.io.result_tables").write_table(path, table, origin)
        elif path.suffix == ".json":
            record = failure(cause.step, cause, is_requested=True)
            import_module("phistar.io.summary").write_summary(path, record)
        else:
            save(path, cause)
