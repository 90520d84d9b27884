"""The survey file: one typed definition, read from YAML or from keywords."""

import re
from pathlib import Path
from typing import Any, Literal, get_args

import yaml
from pydantic import Field, ValidationError

from phistar.errors import PhistarError, require_known
from phistar.settings.base import NAME_PATTERN, Name, Settings
from phistar.settings.bivariate import BivariateSettings
from phistar.settings.checks import Check
from phistar.settings.clustering import ClusteringSettings
from phistar.settings.cosmology import NEEDS_FLAT_SPACE
from phistar.settings.jswml import JswmlSettings
from phistar.settings.luminosity import (
    DensityEvolutionSettings,
    LuminosityFunctionSettings,
    SelectionFunctionSettings,
)
from phistar.settings.sample import Archive, CatalogueSource, SampleSettings
from phistar.settings.simulation import SimulationSettings
from phistar.settings.validation import ValidationSettings

_NO_SURVEY_FILE = "this is not a survey file; `phistar init` drafts one"


class Analyses(Settings):
    luminosity_function: LuminosityFunctionSettings | None = None
    density_evolution: DensityEvolutionSettings | None = None
    selection_function: SelectionFunctionSettings | None = None
    jswml: JswmlSettings | None = None
    clustering: ClusteringSettings | None = None
    bivariate: BivariateSettings | None = None

    @property
    def requested(self) -> list[str]:
        return self.given(*type(self).model_fields)

    @property
    def using_volumes(self) -> set[str]:
        return set(self.requested) - {"bivariate"}


class Population(Settings):
    """A part of the sample, or the sample with another magnitude. The selection is unchanged."""

    where: str | None = None
    magnitude: str | None = None
    analyses: Analyses | None = None
    """By default, those of the whole survey."""


class Survey(SampleSettings):
    """A survey: its catalogue, how that was selected, and the analyses to run on it."""

    format: Literal[1] = 1
    name: Name = "survey"
    title: str | None = None
    catalogue: CatalogueSource | None = None
    seed: int = Field(1, ge=0)
    analyses: Analyses = Analyses()
    populations: dict[Name, Population] = Field({}, max_length=100)
    simulation: SimulationSettings | None = None
    validation: ValidationSettings | None = None

    def _check(self) -> None:
        super()._check()
        for population in (None, *self.populations):
            needy = self.analyses_of(population).using_volumes
            if needy and self.limits is None:
                raise ValueError(f"{min(needy)} needs the survey's limits, columns and footprint")
            if "clustering" in needy and not self.cosmology.is_flat:
                raise ValueError(NEEDS_FLAT_SPACE)
        block = self.analyses.clustering
        named = (choice.population for choice in (block.samples.values() if block else ()))
        require_known("population for clustering", self.populations, *filter(None, named))

    def analyses_of(self, population: str | None) -> Analyses:
        own = self.populations[population].analyses if population else None
        return self.analyses if own is None else own

    def choice_of(self, population: str) -> dict[str, Any]:
        """The keywords of `select_population`. One that uses no volume may be cut in any way."""
        block = self.analyses.clustering
        is_clustered = block and population in (each.population for each in block.samples.values())
        uses_volumes = is_clustered or self.analyses_of(population).using_volumes
        skipped = self.skip_checks if uses_volumes else list(get_args(Check))
        condition = self.populations[population].model_dump(exclude={"analyses"})
        return condition | {"skip_checks": skipped}

    @property
    def archive(self) -> Archive | None:
        return self.catalogue if isinstance(self.catalogue, Archive) else None


def describe(*, folder: Path = Path(), **keys: Any) -> Survey:
    """A survey from the keys of a survey file. Its paths are relative to `folder`."""
    try:
        return Survey.model_validate(keys, context={"folder": folder})
    except ValidationError as error:
        raise PhistarError(first_fault(error)) from None


def load_survey(path: Path | str, overrides: dict[str, Any] | None = None) -> Survey:
    """Read and validate a survey file. `overrides` are merged into it key by key."""
    path = Path(path)
    try:
        keys = yaml.load(path.read_bytes(), _StrictLoader)
        if not isinstance(keys, dict):
            raise PhistarError(_NO_SURVEY_FILE)
        keys = _merged({"name": path.stem} | keys, overrides or {})
        _fill_bare_analyses(keys)
        survey = Survey.model_validate(keys, context={"folder": path.parent})
        if survey.catalogue is None and survey.simulation is None:
            raise PhistarError("give a catalogue, or a simulation")
        return survey
    except ValidationError as error:
        cause = first_fault(error)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = f"line {line}: {error.problem}"
    except yaml.reader.ReaderError:
        cause = f"{_NO_SURVEY_FILE}, as text in UTF-8"
    except OSError as error:
        cause = str(error.strerror)
    except (PhistarError, yaml.YAMLError) as error:
        cause = " ".join(str(error).split())
    raise PhistarError(f"{path}: {cause}")


def stated_name(path: Path) -> str:
    """The name in a survey file, even in one that cannot be loaded."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        text = ""
    stated = re.search(rf"(?m)^name: *['\"]?({NAME_PATTERN})", text)
    return stated[1] if stated else path.stem


def _fill_bare_analyses(block: Any) -> None:
    """In a file, an analysis that is named with nothing after it asks for its defaults."""
    match block:
        case {"analyses": dict(analyses)}:
            block["analyses"] = {name: given or {} for name, given in analyses.items()}
    match block:
        case {"populations": dict(populations)}:
            for population in populations.values():
                _fill_bare_analyses(population)


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, change in changes.items():
        both_blocks = isinstance(change, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], change) if both_blocks else change
    return merged


def first_fault(error: ValidationError) -> str:
    # Of a union's alternatives, the one that got as far as our own check explains best.
    fault = min(error.errors(), key=lambda fault: fault["type"] != "value_error")
    place = ".".join(str(step) for step in fault["loc"] if str(step).replace("_", "").isalnum())
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "missing":
        message = "is required"
    elif fault["type"] != "value_error":
        message = f"{message[0].lower()}{message[1:]} (found {fault['input']!r:.60})"
    return f"{place}: {message}" if place else message


class _StrictLoader(yaml.SafeLoader):
    """YAML without its silent traps: a repeated key, 010 or 1:30 as 8 or 90, and 1e7 as text."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise PhistarError(f"line {key.start_mark.line + 1}: {key.value} is given twice")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _decimal(_: yaml.SafeLoader, node: yaml.ScalarNode) -> int | str:
    text = node.value.replace("_", "")
    return int(text) if text.lstrip("+-").isdigit() else str(node.value)


_StrictLoader.add_constructor("tag:yaml.org,2002:int", _decimal)
_StrictLoader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d+$"), list("-+0123456789")
)
