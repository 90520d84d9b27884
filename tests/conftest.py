import gc
import os

import pytest

from helpers import require_data

# The workers already fill the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)  # as in a job


@pytest.fixture
def data_folder():
    """The folder of real catalogues; the test is skipped without it."""
    return require_data()
