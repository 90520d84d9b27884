"""Which surveys a run knows, and which of them it can build."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from phistar.errors import PhistarError, require_known
from phistar.results import Origin
from phistar.settings.base import Settings, data_folder, first_fault
from phistar.settings.measurements import Band
from phistar.settings.survey import Population, Survey, load_survey
from phistar.workflow.datasets import Dataset
from phistar.workflow.figure_files import check_figures


class Config(Settings):
    """config/config.yaml. Numbers from a nested `--config` arrive as text, and are coerced."""

    survey_file: Path | None = None
    seed: int | None = None
    overrides: dict[str, dict[str, Any]] = {}
    batch_size: dict[str, int] = {}
    datasets: Path | None = None


def origin_of(survey: Survey, population: str | None = None) -> Origin:
    """What the tables and figures of a survey, or of its `population`, state about their origin.

    H₀ and Ω_m are given only if the survey has `limits` or states a cosmology.
    """
    uses_cosmology = survey.has_limits or "cosmology" in survey.model_fields_set
    return Origin(
        survey.name,
        population,
        simulated=survey.simulation is not None,
        **_band_of(survey, population),
        **(survey.cosmology.model_dump(include={"H0", "Om0"}) if uses_cosmology else {}),
        cosmology=survey.cosmology.beyond_flat_lambda,
    )


def _band_of(survey: Survey, population: str | None) -> dict[str, Any]:
    """The band of the luminosities, as `Origin` states it; for a quantity, the selection's."""
    own, role = survey.populations[population] if population else Population(), "band"
    if survey.in_other_band(own):
        band, column = own.band or Band(), own.flux.name if own.flux else own.magnitude
    elif own.quantity or any(part.quantity for part in survey.parts.values()):
        band, column, role = survey.band, None, "selected_in"
    else:
        band, column = survey.band, survey.columns.magnitude or survey.columns.absolute_magnitude
    wavelength = f"{band.wavelength:g} µm" if band.wavelength else None
    return {role: band.name or wavelength or column, "wavelength": band.name and wavelength}


def catalogue_path(survey: Survey) -> Path:
    """The survey's own file or its first field's, or else where a rule writes its catalogue."""
    if isinstance(survey.catalogue, Path):
        return survey.catalogue
    if not (survey.catalogue or survey.simulation):
        return next(each.catalogue for each in survey.fields.values() if each.catalogue)
    made_by = survey.archive.archive if survey.archive else "simulated"
    return Path("results", survey.name, "catalogue", f"{made_by}.fits")


class Plan:
    """The validated surveys of a run: the user's one, or else all in config/surveys.

    `config` is Snakemake's, and `root` is the folder that holds config/.

    Attributes
    ----------
    surveys
        By name, with the run's seed and overrides applied.
    datasets
        The entries of config/datasets.yaml, by local path.
    missing
        By survey, the input files that did not exist when the plan was made.
    is_bundled
        Whether the surveys are among those that come with phistar.
    """

    def __init__(self, config: dict[str, Any], root: Path) -> None:
        try:
            self.config = Config.model_validate(config)
        except ValidationError as error:
            raise PhistarError(f"config: {first_fault(error)}") from None
        listed = (self.config.datasets or root / "config/datasets.yaml").read_bytes()
        self.datasets: dict[Path, Dataset] = {
            data_folder() / name: dataset for name, dataset in yaml.safe_load(listed).items()
        }
        own = self.config.survey_file
        files = [own] if own else sorted((root / "config/surveys").glob("*.yaml"))
        self.is_bundled = not own or own.resolve().is_relative_to(root / "config/surveys")
        self.surveys = {survey.name: survey for survey in map(self._load, files)}
        require_known("survey to override", self.surveys, *self.config.overrides)
        self.missing = {
            name: [path for path in survey.paths() if not path.exists()]
            for name, survey in self.surveys.items()
        }
        for name, paths in self.missing.items() if own else ():
            if lacking := [path for path in paths if not self.can_download(path)]:
                raise PhistarError(f"{name}: {self._how_to_get(lacking[0])}")
        for survey in self.surveys.values():
            check_figures(survey)

    def _load(self, file: Path) -> Survey:
        survey = load_survey(file)
        changes = {} if self.config.seed is None else {"seed": self.config.seed}
        changes |= self.config.overrides.get(survey.name, {})
        return load_survey(file, changes) if changes else survey

    def can_download(self, path: Path) -> bool:
        """Whether the list of datasets gives a URL for the file at `path`."""
        return "url" in self.datasets.get(path, {})

    @property
    def ready(self) -> list[str]:
        """What a plain run builds: the user's survey, or all that need no download."""
        return [
            name for name, paths in self.missing.items() if self.config.survey_file or not paths
        ]

    @property
    def observed(self) -> list[str]:
        """The real surveys whose files are here, or can be downloaded."""
        return [
            name
            for name, paths in self.missing.items()
            if self.surveys[name].simulation is None and all(map(self.can_download, paths))
        ]

    def left_out(self) -> list[str]:
        """Lines that name the surveys whose files are missing, and how to get them."""
        fetchable, lines = [], []
        for name, paths in self.missing.items():
            absent = [path for path in paths if not path.exists()]
            if by_hand := [path for path in absent if not self.can_download(path)]:
                lines.append(f"Left out: {name}, because {self._how_to_get(by_hand[0])}")
            elif absent:
                fetchable.append(name)
        if fetchable:
            command = "To fetch and build them: ./run snakemake --cores 2 observed"
            lines.insert(0, f"Left out for lack of data: {', '.join(fetchable)}. {command}")
        return lines

    def _how_to_get(self, path: Path) -> str:
        credit = self.datasets.get(path, {}).get("credit")
        return f"{path} does not exist" + (f"; save it there from: {credit}" if credit else "")

    def split(self, sample: str) -> tuple[Survey, str | None]:
        """The survey and population of a name such as `hrs` or `hrs/populations/late`."""
        name, _, population = sample.partition("/populations/")
        return self.surveys[name], population or None

    def samples(self, name: str) -> list[str]:
        """A survey's own name, and then those of its populations."""
        return [name, *(f"{name}/populations/{each}" for each in self.surveys[name].populations)]

    def origin(self, sample: str) -> dict[str, Any]:
        """The `Origin` of a name such as `hrs/populations/late`, as a dict for a rule's params."""
        return asdict(origin_of(*self.split(sample)))

    def batches(self, kind: str, count: int, *, exact: bool = False) -> list[str]:
        """Names, `first-last`, of the batches that hold replicates 0 to `count` − 1.

        `kind` is a key of the config's `batch_size`. The last batch is whole unless `exact`, so
        that asking for more replicates runs only new ones.
        """
        size = max(self.config.batch_size[kind], 1)
        ends = range(size, count + size, size)
        return [f"{end - size}-{(min(end, count) if exact else end) - 1}" for end in ends]
