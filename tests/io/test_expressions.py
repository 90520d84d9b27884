import numpy as np
import pytest

from phistar.errors import PhistarError
from phistar.survey import Catalogue

ROWS = Catalogue.of(
    {"NQ": [1, 3, 4, -99], "60F": [1.0, 2, 4, 8], "kind": list("SESI"), "ok": [1, 0, 1, 0]}
)


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("NQ >= 3", "-++-"),
        ("nq != 3", "+-+-"),
        ("not NQ >= 3", "+---"),
        ("1 < NQ <= 3", "-+--"),
        ("NQ > 3 or `60F` > 5", "--++"),
        ("abs(NQ - `60F` * 2) <= 1 and ok", "+---"),
        ("log10(`60F`) > 0.5", "--++"),
        ("kind == 'S'", "+-+-"),
        ("NQ not in [1, 4]", "-+--"),
        ("kind in ['E', 'I']", "-+-+"),
        ("NQ & 2 == 0", "+-+-"),
        ("NQ & 1", "++--"),
        ("(NQ | 2) == 3", "++--"),
        ("(NQ > 1) & (`60F` < 3)", "-+--"),
        ("(NQ == 1) | (`60F` > 5)", "+--+"),
        ("max(NQ, `60F`, 2) == 2", "+---"),
        ("min(NQ, `60F`) >= 2", "-++-"),
        ("exp(NQ) > 20", "-++-"),
        ("where(kind == 'S', NQ, `60F`) > 3", "--++"),
        ("where(NQ > 1, 1, 0) == 0", "+---"),
    ],
)
def test_conditions_never_hold_for_a_null(condition, expected):
    assert "".join(np.where(ROWS.where(condition), "+", "-")) == expected


@pytest.mark.parametrize(
    "text",
    [
        "open('made', 'w')",
        "NQ.real > 1",
        "NQ >",
        "NQ = 3",
        "[x for x in NQ]",
        "(NQ > 1) & ok",
        "NQ > 1 & NQ < 4",
        "NQ[ok] > 1",
        "NQ[-1] > 1",
    ],
)
def test_text_is_never_executed(text):
    with pytest.raises(PhistarError, match="cannot read"):
        ROWS.where(text)


def test_a_label_spelt_two_ways_is_named():
    with pytest.raises(PhistarError, match="has 'Late': is that 'late'"):
        Catalogue.of({"kind": ["late", "Late", "early"]}).where("kind == 'late'")
