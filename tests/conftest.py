import pytest

from helpers import require_data


@pytest.fixture
def data_folder():
    """The folder of real catalogues; the test is skipped without it."""
    return require_data()
