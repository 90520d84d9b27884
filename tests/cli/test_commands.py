"""What `phistar init` drafts, and what `phistar check` finds before a run."""

import pytest
import yaml
from tests.studies.luminosity_mocks import Mock

from phistar.cli.commands import check
from phistar.cli.draft import draft
from phistar.cli.launcher import ROOT, with_bundled_profile
from phistar.errors import PhistarError
from phistar.io.catalogue import Catalogue


@pytest.mark.parametrize(("bright", "drafted"), [(16, 16), (5, None)])
def test_a_bright_limit_is_drafted_where_the_counts_end_sharply(bright, drafted):
    sample = Mock(limits=(bright, 17.5)).sample()
    rows = {"ra": sample.ra, "dec": sample.dec, "z": sample.redshift, "mag": -2.5 * sample.log_flux}
    keys = yaml.safe_load(draft(Catalogue.of(rows), "galaxies.csv"))
    assert keys["limits"]["magnitude"] == [drafted, 17.5]


def test_the_slurm_profile_is_the_bundled_one_unless_the_user_has_their_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    bundled = ["--profile", str(ROOT / "profiles/slurm")]
    for options in (["--profile", "slurm"], ["--profile=profiles/slurm"]):
        assert with_bundled_profile(options) == bundled
    (tmp_path / "snakemake/slurm").mkdir(parents=True)
    assert with_bundled_profile(["--profile", "slurm"]) == ["--profile", "slurm"]


def test_the_columns_of_a_pair_are_checked(tmp_path):
    (tmp_path / "gas.csv").write_text("MHI,MH2\n1,2\n")
    pairs = {"gas": {"x": "MHI", "y": "MH3"}}
    keys = {"catalogue": "gas.csv", "analyses": {"bivariate": {"pairs": pairs}}}
    (tmp_path / "gas.yaml").write_text(yaml.safe_dump(keys))
    with pytest.raises(PhistarError, match="'MH3' is not there"):
        check(str(tmp_path / "gas.yaml"))
