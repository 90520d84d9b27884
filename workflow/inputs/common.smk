# What all rules use: the surveys, and functions for inputs, params and outputs.

import re
import sys
import sysconfig
from pathlib import Path

ROOT = Path(workflow.current_basedir.get_path_or_uri(secret_free=True)).resolve().parents[1]
PLATFORM = ".linux-64" if sysconfig.get_platform() == "linux-x86_64" else ""
ENVIRONMENT = str(ROOT / f"envs/phistar{PLATFORM}.yaml")
SCRIPTS = ROOT / "scripts"
# In a checkout, the library beside the scripts comes before any installed copy.
if (SCRIPTS / "phistar").is_dir():
    sys.path.insert(0, str(SCRIPTS))

from phistar.errors import FAULT_PREFIX, PhistarError
from phistar.survey.settings.base import NAME_PATTERN, data_folder
from phistar.workflow.digest import code_digest
from phistar.workflow.launch import allow_spaces_in_python_path, job_prefix, skip_final_collection
from phistar.workflow.plan import Plan

allow_spaces_in_python_path()
skip_final_collection()
shell.prefix(job_prefix(SCRIPTS).replace("{", "{{").replace("}", "}}"))


configfile: str(ROOT / "config/config.yaml")


def refuse(cause):
    """Stop before any job starts, with one line."""
    sys.exit(f"{FAULT_PREFIX}{cause}")


try:
    PLAN = Plan(config, ROOT)
except PhistarError as error:
    refuse(error)


def any_of(names):
    """A wildcard constraint that matches just these names."""
    return "|".join(re.escape(str(name)) for name in names) or "(?!)"


wildcard_constraints:
    survey=any_of(PLAN.surveys),
    sample=any_of(sample for name in PLAN.surveys for sample in PLAN.samples(name)),
    population=NAME_PATTERN,
    batch=r"\d+-\d+",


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


def code(script):
    """The param that changes when the script, or any module that it imports, is edited."""
    return lambda wildcards: code_digest(SCRIPTS / f"{script}.py")


def memory(per_input=4):
    """Megabytes for a cluster: the imports, and a multiple of the inputs' size."""
    return lambda wildcards, input, attempt: int(attempt * (800 + per_input * input.size_mb))


def table(stem):
    return [f"{stem}.ecsv", f"{stem}.tex"]


def figure(stem):
    owner = re.search(r"\{(sample|survey)\}", stem).group()
    shown = report(
        f"{stem}.png",
        caption=str(ROOT / "workflow/captions/figure.rst"),
        category=owner,
        labels={"figure": stem.partition(f"{owner}/")[2]},
    )
    return [shown, f"{stem}.pdf"]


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
