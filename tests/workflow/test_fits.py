"""Models, posteriors and failed fits, from the survey file to the report."""

import numpy as np
import pytest
import yaml
from astropy.table import Table

from driving import FIELD, jobs_run, phistar, snakemake, summary_of

pytestmark = pytest.mark.system
OWN = {
    "log_phi": "n - 0.4 * (a + 1) * (x - M) - 0.434294 * 10 ** (0.4 * (M - x))",
    "parameters": {"n": -2, "M": {"start": -21, "bounds": [-24, -18]}, "a": -1},
}


def restate(field, **keys):
    stated = yaml.safe_load((field / "field.yaml").read_text())
    (field / "field.yaml").write_text(yaml.safe_dump(stated | {"populations": {}} | keys))


def test_a_model_of_ones_own_gets_every_kind_of_fit(field):
    table = Table.read(field / "galaxies.csv")
    table["Z"][40], table["MAG"][40] = 0.149, 12.5
    table.write(field / "galaxies.csv", overwrite=True)
    block = {
        "model": OWN,
        "compare": ["schechter", "double_power_law"],
        "slices": [[0.01, 0.07], [0.07, 0.15]],
        "shared": ["a"],
        "evolving": {"M": 1},
        "posterior": {"chains": 2, "samples": 600, "priors": {"M_1": {"normal": [0, 1]}}},
    }
    restate(field, analyses={"luminosity_function": block})
    assert "row 41 (z = 0.149" in phistar(field, "run", "field.yaml").stderr
    found = {
        path.removeprefix("luminosity_function."): leaf
        for path, leaf in summary_of(field, "field").items()
    }
    for path in ("sty.M", "slices.z0p01_0p07.poisson.M", "evolving.M", "posterior.M"):
        assert abs(found[path].value + 20.5) < 3.5 * found[path].error
    assert found["posterior.M_1"].error < min(1.1, found["evolving.M_1"].error)
    assert found["models.own.delta_BIC"].value == pytest.approx(
        found["models.schechter.delta_BIC"].value, abs=0.05
    )
    folder = field / "results/field"
    assert Table.read(folder / "luminosity_function/outliers.ecsv")["row"].tolist() == [41]
    samples = Table.read(folder / "luminosity_function/posterior_samples.ecsv")
    assert len(samples) == 600 and np.median(samples["M"]) == pytest.approx(
        found["posterior.M"].value
    )
    assert "clustering and cosmic variance" in (folder / "report.html").read_text()

    block["posterior"] |= {"chains": 3, "samples": 900}
    restate(field, analyses={"luminosity_function": block})
    planned = jobs_run(phistar(field, "run", "field.yaml", "--dry-run"))
    assert planned["posterior_chain"] == 1 and not {"posterior", "evolving_fit"} & set(planned)

    table = phistar(field, "validate", "field.yaml", "--mocks", "5").stdout
    assert "luminosity_function.sty.M " in table


def test_failed_fits_and_populations_leave_all_else_written(field):
    hopeless = {"model": "double_schechter", "range": [-20, -19.5], "posterior": None}
    restate(
        field,
        analyses={"luminosity_function": {}, "density_evolution": {}},
        populations={
            "none": {"where": "MHI < 0"},
            "hard": {
                "where": "MHI > 1",
                "analyses": {"luminosity_function": hopeless | {"evolving": {"alpha": 1}}},
            },
            "sound": {"where": "MHI < 1"},
        },
    )
    for finished in (
        snakemake(field, *FIELD, check=False),
        phistar(field, "run", "field.yaml", check=False),
    ):
        assert finished.returncode == 3
        assert finished.stderr.count("phistar: failed: field: Population none: ") == 1
        assert "Population hard: sty: " in finished.stderr
        assert "Population hard: evolving_fit: " in finished.stderr
    found = summary_of(field, "field")
    assert found["populations.sound.luminosity_function.sty.alpha"].error
    assert "do not determine" in found["populations.hard.luminosity_function.sty.failure"].value
    results = field / "results/field"
    assert len(Table.read(results / "populations/hard/luminosity_function/binned.ecsv")) > 2
    assert "Population none" in (results / "report.html").read_text().partition("<section")[0]


def test_a_default_fit_that_fails_is_said_but_is_no_error(field):
    restate(field, analyses={"luminosity_function": {"range": [-20, -19.9]}})
    assert (
        phistar(field, "run", "field.yaml").stderr.splitlines()[-1].startswith("phistar: failed: ")
    )
    assert summary_of(field, "field")["failures.sty.requested"].value is False
