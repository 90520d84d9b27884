"""After a fault, the next run gives the same results or stops with the cause."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from driving import FIELD, execute, jobs_run, phistar, result_files, snakemake, snakemake_command

pytestmark = pytest.mark.system
needs_mounts = pytest.mark.skipif(
    not shutil.which("unshare") or os.geteuid() != 0, reason="needs root, to mount in a namespace"
)


def test_a_mistake_is_one_line_on_the_terminal(field):
    survey = field / "field.yaml"
    survey.write_text(survey.read_text().replace("redshift: Z", "redshift: ZZ"))
    failed = phistar(field, "run", "field.yaml", check=False)
    cause = "phistar: error: field: galaxies.csv: column 'ZZ' is not there. Did you mean 'Z'?\n"
    assert failed.returncode and failed.stderr.endswith(f"\n{cause}")
    assert failed.stderr.lower().count("error") == 1
    assert "Traceback" not in (field / "results/field/logs/sample.log").read_text()


def test_one_failed_survey_does_not_stop_the_report_on_the_others(built_field, tmp_path):
    project = shutil.copytree(built_field / "project", tmp_path / "project")
    surveys = project / "config/surveys"
    shutil.rmtree(surveys)
    surveys.mkdir()
    shutil.copy(built_field / "galaxies.csv", surveys)
    (surveys / "good.yaml").write_text("catalogue: galaxies.csv\ntitle: <b>{bold} $x</b>\n")
    (surveys / "bad.yaml").write_text("catalogue: galaxies.csv\ncuts: [Z < 0]\n")
    failed = snakemake(tmp_path, root=project, check=False)
    page = (tmp_path / "results/report.html").read_text()
    assert failed.returncode and 'id="survey-good"' in page and 'id="survey-bad"' not in page
    assert "bad: galaxies.csv: the sample is empty" in page
    assert "&lt;b&gt;{bold} $x&lt;/b&gt;" in page


@pytest.mark.parametrize(
    ("send", "stop"),
    [(os.killpg, signal.SIGTERM), (os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)],
    ids=["timeout", "control-c", "kill"],
)
def test_a_stopped_command_leaves_neither_a_process_nor_a_lock(field, send, stop):
    command = sys.executable, "-m", "phistar", "run", "field.yaml"
    options = {"cwd": field, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(command, **options) as run:
        while not (field / "results/field/logs/sample.log").exists():
            assert run.poll() is None
            time.sleep(0.02)
        send(run.pid, stop)
        try:
            _, terminal = run.communicate(timeout=60)
        except subprocess.TimeoutExpired:
            os.killpg(run.pid, signal.SIGKILL)
            raise
    assert "phistar: error: stopped on request" in terminal
    assert run.returncode
    with pytest.raises(ProcessLookupError):
        os.killpg(run.pid, 0)


def start(folder, survey):
    """`phistar run`, once its first job has begun."""
    command = sys.executable, "-m", "phistar", "run", f"{survey}.yaml", "--cores=1"
    run = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL, start_new_session=True)
    while not (folder / f"results/{survey}/logs/sample.log").exists():
        assert run.poll() is None
        time.sleep(0.02)
    return run


@pytest.mark.parametrize("stop", [signal.SIGHUP, signal.SIGKILL], ids=["closed terminal", "kill"])
def test_a_run_that_died_needs_no_unlocking(field, stop):
    (field / "small.yaml").write_text("catalogue: galaxies.csv\n")
    with start(field, "small") as run:
        os.killpg(run.pid, stop)
    phistar(field, "run", "small.yaml")
    assert (field / "results/small/report.html").exists()


def test_a_live_run_keeps_out_its_own_survey_but_not_another(field):
    for name in ("one", "two"):
        (field / f"{name}.yaml").write_text("catalogue: galaxies.csv\n")
    with start(field, "one") as run:
        os.killpg(run.pid, signal.SIGSTOP)
        try:
            refused = phistar(field, "run", "one.yaml", check=False)
            phistar(field, "run", "two.yaml")
        finally:
            os.killpg(run.pid, signal.SIGCONT)
    assert refused.returncode and "another run is at work in results/one" in refused.stderr
    page = (field / "results/report.html").read_text()
    assert run.returncode == 0 and 'id="survey-one"' in page and 'id="survey-two"' in page


def test_a_failed_rerun_leaves_no_result_that_looks_current(field):
    survey, results = field / "small.yaml", field / "results/small"
    for mistake in ("cuts: [Z < 0]", "cutz: []", "table: [", "catalogue: gone.csv"):
        survey.write_text("catalogue: galaxies.csv\n")
        phistar(field, "run", "small.yaml")
        assert not list(results.glob("*outdated*"))
        survey.write_text(f"{mistake}\n" + "catalogue: galaxies.csv\n" * ("gone" not in mistake))
        phistar(field, "run", "small.yaml", "--dry-run", check=False)
        assert (results / "report.html").exists()
        assert phistar(field, "run", "small.yaml", check=False).returncode
        assert not (results / "report.html").exists() and not (results / "summary.json").exists()
        assert (results / "summary.outdated.json").exists()
        assert 'id="survey-small"' not in (field / "results/report.html").read_text()


@pytest.mark.parametrize("layout", ["all within", "all apart"])
def test_names_with_braces_and_quotes(built_field, tmp_path, layout):
    odd = tmp_path / 'Ann\'s {old} "data" $HOME'
    project = shutil.copytree(built_field / "project", odd / "project")
    shutil.copy(built_field / "galaxies.csv", odd / "{g}.csv")
    (odd / "small.yaml").write_text("catalogue: '{g}.csv'\ncuts: [Z < 0.1]\n")
    folder = odd if layout == "all within" else tmp_path
    command = sys.executable, "-m", "phistar", "run", odd / "small.yaml"
    execute(folder, *command, PYTHONPATH=project / "scripts")
    assert (folder / "results/small/report.html").exists()
    assert not jobs_run(execute(folder, *command, "-n", PYTHONPATH=project / "scripts"))


def test_killed_runs_end_with_the_same_results(built_field, field):
    """Each run is killed, with no chance to clean up, soon after its second job ends."""
    for _ in range(4):
        command = list(map(str, snakemake_command(*FIELD)))
        options = {"cwd": field, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
        with subprocess.Popen(command, **options) as run:
            ended = (line for line in run.stderr if line.startswith("Finished jobid"))
            next(ended), next(ended)
            os.killpg(run.pid, signal.SIGKILL)
    snakemake(field, *FIELD)
    assert result_files(field, "field") == result_files(built_field, "field")


@needs_mounts
def test_a_full_disk_stops_with_the_cause_and_leaves_no_partial_result(built_field, field):
    """Results go to a small disk, and what is left on it is then moved to a large one."""
    script = """
        mkdir results && mount -t tmpfs -o size=1300k none results
        "$@"; code=$?
        cp -a results saved && umount results && rmdir results && mv saved results; exit $code
    """
    command = "unshare", "--mount", "sh", "-c", script, "sh", *snakemake_command(*FIELD)
    full = execute(field, *command, check=False)
    assert full.returncode and "No space left on device" in full.stderr
    whole = result_files(built_field, "field")
    assert result_files(field, "field").items() < whole.items()
    snakemake(field, *FIELD)
    assert result_files(field, "field") == whole


@needs_mounts
def test_a_read_only_install_with_an_empty_numba_cache(built_field, field, tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    project = shutil.copytree(built_field / "project", tmp_path / "project", ignore=ignored)
    script = 'mount --bind -o ro "$0" "$0" && exec "$@"'
    command = "unshare", "--mount", "sh", "-c", script, project
    cache = tmp_path / "cache"
    execute(field, *command, *snakemake_command(*FIELD, root=project), XDG_CACHE_HOME=cache)
    assert list(cache.rglob("*.nbi")) and not list(project.rglob("*.nbi"))
    assert result_files(field, "field") == result_files(built_field, "field")


def test_a_damaged_intermediate_is_named(field):
    target = "results/field/work/bivariate/fits.pickle"
    snakemake(field, "results/field/work/rows.pickle", *FIELD)
    os.truncate(field / "results/field/work/rows.pickle", 1000)
    failed = snakemake(field, target, *FIELD, check=False)
    assert failed.returncode and "rows.pickle is damaged; delete it" in failed.stderr
    assert not (field / target).exists()
