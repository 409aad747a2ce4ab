import numpy as np
import pandas as pd
import pytest

from causal_demo import DataError, analyze, make_panel, read_table
from causal_demo.simulation.campaigns import CampaignWorld
from causal_demo.tables.files import limits
from tests.support import ROOT


def shops(count, rows=600):
    stream = np.random.default_rng(0)
    shop = [f"shop {number % count}" for number in range(rows)]
    return pd.DataFrame(
        {"sent": stream.integers(2, size=rows), "spend": stream.normal(size=rows), "shop": shop}
    )


def test_one_limit_holds_for_files_panels_and_studies(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_CELLS", 1_000)
    shops(40).to_csv(tmp_path / "shops.csv")
    for attempt in (
        lambda: read_table(tmp_path / "shops.csv"),
        lambda: make_panel(*CampaignWorld().logs(300), history_days=30),
        lambda: analyze(shops(40), "sent", "spend", covariates=["shop"]),
    ):
        with pytest.raises(DataError, match="more than 1,000 cells"):
            attempt()


def test_a_table_at_the_limit_has_room_for_its_labels(monkeypatch):
    table = shops(20)
    monkeypatch.setattr(limits, "MAX_CELLS", table.size)
    assert len(analyze(table, "sent", "spend", covariates=["shop"]).effects) == 1


@pytest.mark.parametrize("page", ["README.md", "docs/your-data.md"])
def test_the_docs_state_the_limit(page):
    assert f"{limits.MAX_CELLS // 10**6} million cells" in (ROOT / page).read_text()
