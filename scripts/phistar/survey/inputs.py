"""The readers of catalogues and survey files, re-exported for `phistar.survey`."""

from phistar.io.catalogue import Catalogue
from phistar.io.tables import read_catalogue
from phistar.settings.survey import Survey, describe, load_survey

__all__ = ["Catalogue", "Survey", "describe", "load_survey", "read_catalogue"]
