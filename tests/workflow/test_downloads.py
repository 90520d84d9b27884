"""The download rule, against a server on loopback."""

import hashlib
import http.server
import threading

import pytest
import yaml

from driving import jobs_run, snakemake
from phistar.errors import PhistarError
from phistar.workflow.datasets import download

CONTENT = b"a,b\n" + b"1,2\n" * 1000


class Handler(http.server.BaseHTTPRequestHandler):
    agents = []

    def do_GET(self):
        self.agents.append(self.headers["User-Agent"])
        is_down = self.path == "/flaky" and len(self.agents) == 1
        self.send_response(404 if self.path == "/absent" else 503 if is_down else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        served = {"/truncated": CONTENT[:100], "/altered": CONTENT.replace(b"1", b"7")}
        self.wfile.write(served.get(self.path, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def dataset():
    Handler.agents.clear()
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield lambda path: {
            "url": f"http://127.0.0.1:{server.server_port}/{path}",
            "sha256": hashlib.sha256(CONTENT).hexdigest(),
            "credit": "Made up for this test",
        }
        server.shutdown()


@pytest.mark.parametrize("fault", ["absent", "truncated", "altered"])
def test_a_failed_download_leaves_nothing_and_says_what_to_do(
    tmp_path, dataset, fault, monkeypatch
):
    monkeypatch.setattr("phistar.workflow.datasets.RETRIES", 0)
    with pytest.raises(PhistarError, match=f"Fetch http.*/{fault} .* save it as .*table.csv"):
        download(dataset(fault), tmp_path / "table.csv")
    assert not list(tmp_path.iterdir())


def test_a_download_is_retried_shows_progress_and_names_its_agent(tmp_path, dataset):
    lines = []
    tmp_path.chmod(0o755)
    download(dataset("flaky"), tmp_path / "table.csv", lines.append)
    assert (tmp_path / "table.csv").read_bytes() == CONTENT
    assert (tmp_path / "table.csv").stat().st_mode & 0o044
    assert len(Handler.agents) == 2 and Handler.agents[0].startswith("phistar/")
    assert lines and lines[0].startswith("table.csv: ")


@pytest.mark.system
def test_the_workflow_downloads_checks_and_never_replaces_a_file(tmp_path, dataset):
    (tmp_path / "public.yaml").write_text("catalogue: data:set/table.csv\n")
    table = tmp_path / "resources/set/table.csv"

    def run(served):
        (tmp_path / "datasets.yaml").write_text(yaml.safe_dump({"set/table.csv": dataset(served)}))
        config = ["--config", "survey_file=public.yaml", "datasets=datasets.yaml"]
        return snakemake(tmp_path, "observed", *config, check=False, PHISTAR_DATA="")

    broken = run("truncated")
    assert broken.returncode and f"save it as {table}" in broken.stderr
    assert not table.exists()

    assert "download" in jobs_run(run("whole"))
    assert table.read_bytes() == CONTENT
    assert "Made up for this test" in (tmp_path / "results/report.html").read_text()
    assert not jobs_run(run("whole"))

    table.write_bytes(CONTENT[:-4])
    corrupt = run("whole")
    assert corrupt.returncode and "table.csv has the wrong SHA-256" in corrupt.stderr
    assert table.read_bytes() == CONTENT[:-4]
