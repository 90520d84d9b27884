"""summary.json: a tree whose leaves are {"value": …, "error": …, "unit": …}."""

import json
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from phistar.errors import notify
from phistar.io.files import write_text
from phistar.results import Measurement, Origin, Summary, leaves

FORMAT = 1


def write_summary(path: Path | str, summary: Summary) -> None:
    """Write `summary` to `path` as JSON, with null for numbers that are not finite."""
    write_text(path, json.dumps(_as_json(summary), indent=2, ensure_ascii=False) + "\n")


def read_summary(path: Path | str) -> Summary:
    """Read a summary.json as nested dicts whose leaves are Measurements."""

    def leaf_or_branch(node: dict[str, Any]) -> Any:
        is_leaf = "value" in node and not isinstance(node["value"], dict | Measurement)
        return Measurement(**node) if is_leaf else node

    summary: Summary = json.loads(Path(path).read_bytes(), object_hook=leaf_or_branch)
    return summary


def describe_origin(origin: Origin) -> Summary:
    """The summary's `survey` branch: name, whether simulated, cosmology and version of format."""
    stated = {
        "name": Measurement(origin.survey),
        "simulated": Measurement(origin.simulated),
        "H0": Measurement(origin.H0, unit="km / (Mpc s)"),
        "Om0": Measurement(origin.Om0),
        "format": Measurement(FORMAT),
    }
    further = {"cosmology": Measurement(origin.cosmology)} if origin.cosmology else {}
    return {"survey": stated | further}


def with_inputs(summary: Summary, truth: Mapping[str, float], prefix: str = "") -> Summary:
    """`summary` with a simulation's input, as `<name>_input`, beside each recovered value.

    `truth` holds the inputs by dotted path, and `prefix` is the path of `summary` itself.
    """
    beside: dict[str, Measurement | Summary] = {}
    for name, branch in summary.items():
        if isinstance(branch, Measurement):
            beside[name] = branch
            if prefix + name in truth:
                beside[f"{name}_input"] = Measurement(truth[prefix + name], unit=branch.unit)
        else:
            beside[name] = with_inputs(branch, truth, f"{prefix}{name}.")
    return beside


def notice_unmatched_inputs(summary: Summary, paths: Iterable[str]) -> None:
    """Give notice of those `paths` of `simulation.truth` at which the `summary` has no value."""
    known = dict(leaves(summary))
    if unmatched := ", ".join(path for path in paths if path not in known):
        notify("unused_truth", f"The summary has no {unmatched}; mend that under simulation.truth")


def _as_json(node: Measurement | Summary) -> dict[str, Any]:
    if isinstance(node, Measurement):
        return {"value": _plain(node.value), "error": _plain(node.error), "unit": node.unit}
    return {name: _as_json(branch) for name, branch in node.items()}


def _plain(value: Any) -> Any:
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
