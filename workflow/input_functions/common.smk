# What all rules use: the surveys, and functions for inputs, params and outputs.

import re
import sys
import sysconfig
from pathlib import Path

ROOT = Path(workflow.snakefile).resolve().parents[2]
PLATFORM = ".linux-64" if sysconfig.get_platform() == "linux-x86_64" else ""
SCRIPTS = ROOT / "scripts"
SCRIPT_OF = {
    path.stem: path for path in SCRIPTS.glob("*/*.py") if not path.with_name("__init__.py").exists()
}
# In a checkout, the library beside the scripts comes before any installed copy.
if (SCRIPTS / "phistar").is_dir():
    sys.path.insert(0, str(SCRIPTS))

from phistar.workflow.forking.control import job_server
from phistar.workflow.launch import (
    allow_spaces_in_python_path,
    collect_garbage_seldom,
    is_dry_run,
    job_prefix,
    literal,
)

allow_spaces_in_python_path()
collect_garbage_seldom()
# Started first, to import while the run is planned. It cannot serve another environment's jobs.
IS_SERVED = workflow.is_main_process and not workflow.deployment_settings.deployment_method
SERVER = job_server(SCRIPTS) if IS_SERVED and not is_dry_run(sys.argv) else None
shell.prefix(literal(job_prefix(SCRIPTS) + (SERVER.prefix if SERVER else "")))

from phistar.errors import FAULT_PREFIX, PhistarError
from phistar.report.provenance import installed_versions
from phistar.settings.base import NAME_PATTERN, data_folder
from phistar.workflow.digest import code_digest
from phistar.workflow.outdated import set_aside_refused
from phistar.workflow.plan import Plan
from phistar.workflow.reruns import Reruns, source_path

ENVIRONMENT = literal(str(ROOT / f"envs/phistar{PLATFORM}.yaml"))
PLANNED_RULES = set()


configfile: str(ROOT / "config/config.yaml")


def refuse(cause):
    """Stop before any job starts, with one line."""
    sys.exit(f"{FAULT_PREFIX}{cause}")


try:
    PLAN = Plan(config, ROOT)
except PhistarError as error:
    if config.get("survey_file") and not is_dry_run(sys.argv):
        set_aside_refused(Path(config["survey_file"]))
    refuse(error)
RERUNS = Reruns(PLAN.surveys, installed_versions())


def any_of(names):
    """A wildcard constraint that matches just these names."""
    return "|".join(re.escape(str(name)) for name in names) or "(?!)"


wildcard_constraints:
    survey=any_of(PLAN.surveys),
    sample=any_of(sample for name in PLAN.surveys for sample in PLAN.samples(name)),
    population=NAME_PATTERN,
    batch=r"\d+-\d+",
    chain=r"\d+",


def sample_name(wildcards):
    return wildcards.get("sample") or wildcards.survey


def survey_of(wildcards):
    return PLAN.split(sample_name(wildcards))[0]


def analyses_of(wildcards):
    survey, population = PLAN.split(sample_name(wildcards))
    return survey.analyses_of(population)


def origin(wildcards):
    return PLAN.origin(sample_name(wildcards))


def seed(wildcards):
    return survey_of(wildcards).seed


def as_param(block, **choice):
    """A block of settings as plain values. `include` or `exclude` choose among its keys."""
    return block.model_dump(mode="json", by_alias=True, exclude_defaults=True, **choice)


def settings(analysis, **choice):
    """The param that holds an analysis's settings."""
    return lambda wildcards: as_param(getattr(analyses_of(wildcards), analysis), **choice)


def sources(*paths):
    """Files from outside, as inputs. Their content decides what runs, and never their times."""
    return [ancient(source_path(Path(path))) for path in paths]


def recipe(name):
    """The input through which a rule runs again when its code, params or files' content change."""

    def marker(wildcards):
        PLANNED_RULES.add(name)
        step = getattr(rules, name)
        params = {
            key: value(wildcards) if callable(value) else value
            for key, value in step.params.items()
        }
        inputs = [
            file
            for key, given in step.input.items()
            if key != "recipe"
            for file in files_of(given, wildcards)
        ]
        code = code_digest(SCRIPT_OF[name])
        path, is_current = RERUNS.marker(code, params, inputs, files_of(step.output, wildcards))
        return ancient(str(path)) if is_current else str(path)

    return marker


def files_of(given, wildcards):
    """The files that a pattern, an input function or a list of these stands for."""
    if callable(given):
        given = given(wildcards)
    if isinstance(given, str | Path):
        return [str(given).format_map(dict(wildcards.items()))]
    return [file for each in given for file in files_of(each, wildcards)]


def memory(per_input=4):
    """Megabytes for a cluster: the imports, and a multiple of the inputs' size."""
    return lambda wildcards, input, attempt: int(attempt * (800 + per_input * input.size_mb))


def table(stem):
    return [f"{stem}.ecsv", f"{stem}.tex"]


def outputs_of(*steps, **wildcards):
    """The outputs of some rules, for the given values of their wildcards."""
    return expand([str(path) for step in steps for path in step.output], **wildcards)


ANALYSIS_TARGETS = {}
SURVEY_TARGETS = []


def targets_of(analysis):
    """Register a function of (sample name, the analysis's settings) that lists its files."""
    return lambda function: ANALYSIS_TARGETS.setdefault(analysis, function)


def survey_targets(function):
    """Register a function of a survey that lists files beyond those of its analyses."""
    SURVEY_TARGETS.append(function)
    return function
