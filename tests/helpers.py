"""What tests in several folders share."""

from functools import cache
from pathlib import Path

import pytest

from phistar.settings.base import data_folder
from phistar.survey import load_survey, make_sample, read_catalogue

ROOT = Path(__file__).resolve().parents[1]


def require_data(*files):
    """The data folder. Skips the test unless it exists, with any files named."""
    for path in (data_folder(), *(data_folder() / file for file in files)):
        if not path.exists():
            pytest.skip(f"needs the real catalogues: set PHISTAR_DATA, or fetch {path.name}")
    return data_folder()


@cache
def bundled_survey(name):
    return load_survey(ROOT / "config/surveys" / f"{name}.yaml")


@cache
def real_sample(name):
    """The sample of a bundled survey whose catalogue is one file."""
    survey = bundled_survey(name)
    require_data(*survey.paths())
    return make_sample(read_catalogue(survey.catalogue), survey)
