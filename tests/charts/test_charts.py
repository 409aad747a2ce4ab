import numpy as np
import pytest

from causal_demo.charts.chart import Axis
from causal_demo.lessons.catalogue import find_lesson
from causal_demo.lessons.hidden_confounder import charts as hidden_confounder
from causal_demo.lessons.uplift import charts as uplift


def test_an_axis_doubles_only_the_end_that_is_too_short():
    axis = Axis("Profit", -10, 30)
    assert axis.stretched_to([-10, 0, 30]) == axis
    assert axis.stretched_to([-35, 5]) == Axis("Profit", -40, 30)
    assert axis.stretched_to([31]) == Axis("Profit", -10, 60)


@pytest.mark.parametrize(
    ("name", "pictures", "changes"),
    [
        ("uplift", uplift, {"cost": 20}),
        ("hidden-confounder", hidden_confounder, {"confounding": -1, "hidden_effect": 10}),
    ],
)
def test_an_axis_makes_room_after_a_drag_and_not_during_it(name, pictures, changes):
    before = find_lesson(name).defaults
    after = before.changed(changes)
    assert pictures.main_picture(after, before).spec == pictures.main_picture(before).spec
    assert pictures.main_picture(after).spec != pictures.main_picture(before).spec


def test_a_line_that_leaves_the_chart_is_named_where_it_still_shows():
    before = find_lesson("uplift").defaults
    chart = uplift.main_picture(before.changed({"cost": 20}), before)
    lines = chart.tables["lines"]
    for tag in chart.tables["tags"].itertuples():
        own = lines[lines["role"] == tag.role]
        assert tag.y == pytest.approx(np.interp(tag.x, own["x"], own["y"]))
        assert tag.y > uplift.PROFIT.low
