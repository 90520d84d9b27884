"""The public files that the observed surveys need: fetching them, and checking them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from phistar.errors import PhistarError
from phistar.workflow.reruns import content_hash

Dataset = Mapping[str, str]
"""An entry of config/datasets.yaml: `url`, `sha256` and `credit`."""

RETRIES = 3
_TIMEOUT = 120  # seconds of silence


@dataclass
class _Progress:
    """What pooch asks of a progress bar, as lines that suit a log as well as a terminal."""

    name: str
    show: Callable[[str], None]
    total: int = 0
    received: int = 0

    def update(self, size: int) -> None:
        self.received += size
        whole = f" of {self.total / 1e6:.1f}" if self.total else ""
        self.show(f"{self.name}: {self.received / 1e6:.1f}{whole} MB")

    def reset(self) -> None:
        self.received = 0

    close = reset


def download(
    dataset: Dataset, target: Path, progress: Callable[[str], None] = lambda line: None
) -> None:
    """Fetch a `dataset` to `target`, with retries, calling `progress` with lines of text.

    Unless the file arrives with the right SHA-256, nothing is left behind, and a PhistarError says
    how to fetch it by hand.
    """
    import pooch

    from phistar.report.provenance import installed_versions

    bar = _Progress(target.name, progress)
    agent = f"phistar/{installed_versions()['phistar']} pooch/{pooch.__version__.lstrip('v')}"
    fetch = pooch.HTTPDownloader(
        progressbar=bar, chunk_size=2**16, timeout=_TIMEOUT, headers={"User-Agent": agent}
    )

    def attempt(url: str, file: str, store: object) -> None:
        bar.reset()
        fetch(url, file, store)

    pooch.get_logger().setLevel("WARNING")
    registry, urls = {target.name: dataset["sha256"]}, {target.name: dataset["url"]}
    store = pooch.Pooch(target.resolve().parent, "", registry, urls, RETRIES, allow_updates=False)
    try:
        store.fetch(target.name, downloader=attempt)
    except (OSError, ValueError) as error:
        cause = "what arrived has the wrong SHA-256" if "hash" in str(error) else f"{error!s:.200}"
        raise PhistarError(f"download failed ({cause}). {_advice(dataset, target)}") from None
    target.chmod(target.parent.stat().st_mode & 0o666)  # pooch leaves it to its owner alone


def checked_hash(path: Path, dataset: Dataset | None) -> str:
    """A file's SHA-256. Raises PhistarError if its `dataset` records a different one."""
    found = content_hash(path)
    if dataset and dataset.get("sha256", found) != found:
        raise PhistarError(f"{path.name} has the wrong SHA-256. {_advice(dataset, path)}")
    return found


def _advice(dataset: Dataset, target: Path) -> str:
    return f"Fetch {dataset['url']} (SHA-256 {dataset['sha256']}) and save it as {target.resolve()}"
