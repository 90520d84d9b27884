"""The survey file: one typed definition, read from YAML or from keywords."""

import re
from pathlib import Path
from typing import Any, Literal, get_args

import yaml
from pydantic import Field, ValidationError, ValidationInfo, field_validator

from phistar.display import Printed
from phistar.errors import PhistarError, require_known
from phistar.settings.angular import AngularSettings
from phistar.settings.base import NAME_PATTERN, Name, Settings, first_fault
from phistar.settings.bivariate import BivariateSettings
from phistar.settings.checks import Check
from phistar.settings.clustering import ClusteringSettings
from phistar.settings.cosmology import NEEDS_FLAT_SPACE
from phistar.settings.figures import FigureSettings
from phistar.settings.ignored import refuse_ignored_keys
from phistar.settings.jswml import JswmlSettings
from phistar.settings.limits import Limits, OwnLimit
from phistar.settings.luminosity import (
    DensityEvolutionSettings,
    LuminosityFunctionSettings,
    SelectionFunctionSettings,
)
from phistar.settings.sample import Archive, CatalogueSource, PopulationChoice, SampleSettings
from phistar.settings.simulation import SimulationSettings
from phistar.settings.units import FluxValue
from phistar.settings.validation import ValidationSettings

_NO_SURVEY_FILE = "this is not a survey file; `phistar init` drafts one"


class Analyses(Settings):
    """`analyses`: those to run, each with its settings."""

    luminosity_function: LuminosityFunctionSettings | None = None
    density_evolution: DensityEvolutionSettings | None = None
    selection_function: SelectionFunctionSettings | None = None
    jswml: JswmlSettings | None = None
    clustering: ClusteringSettings | None = None
    angular_clustering: AngularSettings | None = None
    bivariate: BivariateSettings | None = None

    @property
    def requested(self) -> list[str]:
        """The names of the analyses to run."""
        return self.given(*type(self).model_fields)

    @property
    def using_volumes(self) -> set[str]:
        """The requested analyses that need survey volumes; `bivariate` does for `per_volume`."""
        needs_none = self.bivariate and not self.bivariate.in_volume
        return set(self.requested) - {"angular_clustering", "bivariate" if needs_none else ""}

    def of_simulation(self, simulation: SimulationSettings | None) -> Analyses:
        """These analyses, with clustering fits that by default assume the simulated infall."""
        if not (simulation and self.clustering) or self.clustering.f_sigma8 is not None:
            return self
        infall = {"f_sigma8": simulation.clustering.f_sigma8 if simulation.clustering else 0.0}
        return self.model_copy(update={"clustering": self.clustering.model_copy(update=infall)})


class Population(PopulationChoice):
    """An entry of `populations`: a part or another measure of the sample, and its analyses."""

    analyses: Analyses | None = None
    """By default, those of the whole survey."""


class Survey(Printed, SampleSettings):
    """A whole survey file: the catalogue, how that was selected, and the analyses to run on it.

    `describe` and `load_survey` make one. Its attributes are the file's top-level keys: these, and
    those of `SampleSettings`, which decide the sample.

    Attributes
    ----------
    format
        The version of the survey file's format.
    name, title
        The folder under results/, and free text for the report.
    catalogue
        A table file, or an archive's own tables.
    seed
        The seed of every random draw.
    analyses, populations
        The analyses to run, and named parts of the sample on which to run them too.
    simulation, validation
        The inputs of a simulated catalogue, and the mocks that test the estimators.
    figures
        Their style, and published points to draw on them.
    """

    format: Literal[1] = 1
    name: Name = "survey"
    title: str | None = None
    catalogue: CatalogueSource | None = None
    seed: int = Field(1, ge=0)
    simulation: SimulationSettings | None = None
    analyses: Analyses = Analyses()
    populations: dict[Name, Population] = Field({}, max_length=100)
    validation: ValidationSettings | None = None
    figures: FigureSettings = FigureSettings()

    @field_validator("analyses")
    @classmethod
    def _with_simulated_infall(cls, analyses: Analyses, info: ValidationInfo) -> Analyses:
        return analyses.of_simulation(info.data.get("simulation"))

    @field_validator("populations")
    @classmethod
    def _each_with_simulated_infall(
        cls, populations: dict[str, Population], info: ValidationInfo
    ) -> dict[str, Population]:
        simulation = info.data.get("simulation")
        return populations | {
            name: each.model_copy(update={"analyses": each.analyses.of_simulation(simulation)})
            for name, each in populations.items()
            if each.analyses and each.analyses.clustering
        }

    def _check(self) -> None:
        super()._check()
        for population in (None, *self.populations):
            needy = self.analyses_of(population).using_volumes
            if needy and not self.has_limits:
                first = min(needy).replace("bivariate", "per_volume")
                raise ValueError(f"{first} needs the survey's limits, columns and footprint")
            if "clustering" in needy and not self.cosmology.is_flat:
                raise ValueError(NEEDS_FLAT_SPACE)
            if self.analyses_of(population).angular_clustering and not (
                self.has_positions and all(part.footprint for part in self.parts.values())
            ):
                raise ValueError("angular_clustering needs columns.ra, columns.dec and a footprint")
            if "clustering" in needy and not self.has_positions:
                raise ValueError("clustering needs positions: give columns.ra and columns.dec")
        if self.simulation and not self.simulation.hrs and (key := self._beyond_simulation()):
            raise ValueError(f"simulation draws one band within sharp limits, so it has no {key}")
        require_known("population for clustering", self.populations, *self._clustered)
        for overlay in self.figures.overlay.values():
            owner = overlay.population
            require_known("population to overlay", self.populations, *filter(None, [owner]))
            if overlay.sample and (clustering := self.analyses_of(owner).clustering):
                require_known("sample to overlay", clustering.samples_of(owner), overlay.sample)

    @property
    def _clustered(self) -> list[str]:
        """The populations that the survey's clustering samples name."""
        choices = self.analyses.clustering.samples.values() if self.analyses.clustering else ()
        return [name for choice in choices for name in choice.populations if name]

    def _beyond_simulation(self) -> str | None:
        limits = self.limits or Limits()
        common = (*(limits.magnitude or ()), *(limits.flux or ()))
        found = {
            "fields": self.fields,
            "other_limits": self.other_limits,
            "quantity": self.quantity,
            "completeness.detection": self.completeness.detection,
            "limits in distance or absolute magnitude": limits.distance
            or limits.absolute_magnitude,
            "limit for each galaxy": any(isinstance(each, OwnLimit) for each in common),
            "flux but in Jy": any(
                isinstance(each, FluxValue) and each.unit != "Jy" for each in common
            ),
        }
        return next((key for key, is_there in found.items() if is_there), None)

    def analyses_of(self, population: str | None) -> Analyses:
        """The analyses of `population`: its own, or else the survey's. None is the whole sample.

        One that measures something else does not inherit the keys that describe the survey's
        measure.
        """
        own = self.populations[population] if population else Population()
        if own.analyses or not (own.quantity or self.in_other_band(own)):
            return own.analyses or self.analyses
        dropped = {"references", "fixed", "solar_magnitude", "density_range"}
        if not (_is_in_magnitudes(own) and all(map(_is_in_magnitudes, self.parts.values()))):
            dropped |= {"range", "bins", "model", "models", "evolving", "shared", "posterior"}
        blocks = {
            name: type(block)(**{key: value for key, value in block if key not in dropped})
            for name, block in self.analyses
            if block and name in ("luminosity_function", "jswml")
        }
        return self.analyses.model_copy(update=blocks)

    def in_other_band(self, population: Population) -> bool:
        """Whether a `population`'s luminosities are known not to be the selection band's."""
        fit = self.k_correction.sed_fit
        others = [each for name, each in fit.photometry.items() if name != fit.band] if fit else []
        words = set(re.findall(r"[^\W\d]\w*", (population.magnitude or "").casefold()))
        is_fitted = any(re.split(r"\W", each.magnitude.casefold())[0] in words for each in others)
        return is_fitted or bool(population.given("band", "flux", "k_correction"))

    def choice_of(self, population: str) -> dict[str, Any]:
        """The keywords of `select_population` for the named `population`.

        One whose analyses use no volume skips every check, and so may be cut in any way.
        """
        uses_volumes = population in self._clustered or self.analyses_of(population).using_volumes
        skipped = self.skipped_anywhere if uses_volumes else list(get_args(Check))
        choice = self.populations[population].model_dump(
            mode="json", exclude={"analyses"}, exclude_defaults=True
        )
        return choice | {"skip_checks": skipped}

    @property
    def archive(self) -> Archive | None:
        """The `catalogue` if it is an archive's own tables, and otherwise None."""
        return self.catalogue if isinstance(self.catalogue, Archive) else None


def _is_in_magnitudes(block: Population | SampleSettings) -> bool:
    if block.quantity:
        return block.quantity.unit == "mag"
    return not (block if isinstance(block, Population) else block.columns).flux


def describe(*, folder: Path = Path(), **keys: Any) -> Survey:
    """Describe a survey by the keys of a survey file.

    Parameters
    ----------
    folder
        The folder to which paths among the keys are relative; by default, the working one.
    **keys
        The top-level keys of docs/survey-file.md, with blocks as dicts. A flux, wavelength or area
        is text with a unit, such as "0.3 Jy", or an astropy quantity. `cosmology` may be an astropy
        object.

    Returns
    -------
    Survey
        The validated, frozen description.

    Raises
    ------
    PhistarError
        If a key is unknown, missing, invalid or without effect. The message names it.
    """
    try:
        survey = Survey.model_validate(keys, context={"folder": folder})
    except ValidationError as error:
        raise PhistarError(first_fault(error)) from None
    # With nothing to select or to run, it only holds blocks, such as a footprint, for the caller.
    if survey.has_limits or survey.given("catalogue", "simulation") or survey.analyses.requested:
        refuse_ignored_keys(survey)
    return survey


def load_survey(path: Path | str, overrides: dict[str, Any] | None = None) -> Survey:
    """Read and validate a survey file.

    Parameters
    ----------
    path
        A YAML file. Paths in it are relative to its folder, and its stem is the default `name`.
    overrides
        Keys that replace the file's. Nested dicts are merged key by key.

    Returns
    -------
    Survey
        The validated, frozen description.

    Raises
    ------
    PhistarError
        If the file cannot be read, a key is unknown, repeated, missing, invalid or without effect,
        or there is neither a `catalogue` nor a `simulation`.
    """
    path = Path(path)
    try:
        keys = yaml.load(path.read_bytes(), _StrictLoader)
        if not isinstance(keys, dict):
            raise PhistarError(_NO_SURVEY_FILE)
        keys = _merged({"name": path.stem} | keys, overrides or {})
        _fill_bare_analyses(keys)
        survey = Survey.model_validate(keys, context={"folder": path.parent})
        in_fields = survey.fields and all(each.catalogue for each in survey.fields.values())
        if in_fields and survey.catalogue:
            raise PhistarError("every field has its own catalogue, so leave out the survey's")
        if not (survey.catalogue or survey.simulation or in_fields):
            raise PhistarError("give a catalogue, or a simulation")
        refuse_ignored_keys(survey)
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
    """The `name` in the survey file at `path`, even if that cannot be loaded; or else its stem."""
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
