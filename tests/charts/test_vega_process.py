import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from causal_demo.charts.vega_process import VegaProcess
from tests.support import run_limited
from tests.tools.your_data.exports import ACTION, CONTROL, OUTCOME, awkward_export


def saying(text):
    return json.dumps({"data": {"values": [{}]}, "mark": {"type": "text", "text": text}})


@pytest.fixture
def vega():
    process = VegaProcess()
    yield process
    process.stop()


def test_visitors_who_draw_at_once_each_get_their_own_chart(vega):
    texts = [f"Umsatz −{count} €" for count in range(12)]
    with ThreadPoolExecutor(4) as pool:
        drawn = list(pool.map(vega.draw, map(saying, texts)))
    assert all(f">{text}<" in svg for text, svg in zip(texts, drawn, strict=True))


def test_a_killed_process_is_replaced(vega):
    first = vega.draw(saying("again"))
    vega._child.kill()
    assert vega.draw(saying("again")) == first


def test_a_faulty_chart_is_an_error_and_spoils_no_other(vega):
    with pytest.raises(ValueError, match="conversion failed"):
        vega.draw("{}")
    assert ">next<" in vega.draw(saying("next"))


def test_under_an_address_space_limit_a_report_has_tables_and_names_the_cause(tmp_path):
    data, report = tmp_path / "export.csv", tmp_path / "report.html"
    awkward_export(600).to_csv(data, index=False)
    roles = ["--treatment", ACTION, "--outcome", OUTCOME, "--control", CONTROL]
    options = ["--covariates", "**x**,a.b[0]", "--margin", "1", "--cost", "1", "--report", report]
    done = run_limited(["analyze", data, *roles, *options], RLIMIT_AS=12 * 2**30)
    assert done.returncode == 0
    assert done.stderr.count("12 GB (ulimit -v)") == 1
    text = report.read_text()
    assert "12 GB (ulimit -v)" in text
    assert text.count("<table>") > text.count("could not be drawn") >= 4
    assert "<script" not in text
    assert "00017" not in text
