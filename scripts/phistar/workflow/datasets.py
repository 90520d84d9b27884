"""The public files that the observed surveys need: fetching them, and checking them."""

import hashlib
import shutil
from collections.abc import Mapping
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from phistar.errors import PhistarError
from phistar.report.files import replacing

Dataset = Mapping[str, str]
"""An entry of config/datasets.yaml: `url`, `sha256` and `credit`."""

_TIMEOUT = 60  # seconds of silence


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(dataset: Dataset, target: Path) -> None:
    """Fetch a file. Unless it arrives whole and with the right hash, nothing is left behind."""
    try:
        with replacing(target) as scratch:
            with urlopen(dataset["url"], timeout=_TIMEOUT) as source, scratch.open("wb") as file:
                shutil.copyfileobj(source, file)
            if sha256(scratch) != dataset["sha256"]:
                raise OSError(f"the {scratch.stat().st_size} bytes received have the wrong SHA-256")
    except (OSError, HTTPException) as error:
        raise PhistarError(f"download failed ({error}). {_advice(dataset, target)}") from None


def checked_hash(path: Path, dataset: Dataset | None) -> str:
    """A file's SHA-256, which must be the recorded one if there is one."""
    found = sha256(path)
    if dataset and dataset.get("sha256", found) != found:
        raise PhistarError(f"{path.name} has the wrong SHA-256. {_advice(dataset, path)}")
    return found


def _advice(dataset: Dataset, target: Path) -> str:
    return f"Fetch {dataset['url']} (SHA-256 {dataset['sha256']}) and save it as {target}"
