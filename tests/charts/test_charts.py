import re

import numpy as np
import pytest

from causal_demo.charts.chart import Axis
from causal_demo.charts.lines import LINE_HEIGHT, Line, line_chart
from causal_demo.charts.rows import Bar, bar_chart
from causal_demo.charts.still import to_svg
from causal_demo.lessons.catalogue import find_lesson
from tests.support import assert_fits, settings_to_try


@pytest.mark.parametrize(
    ("axis", "values", "ends"),
    [
        (Axis.fitted("Profit"), [-9_610, -340, 40], (-10_000, 1_000)),
        (Axis.fitted("Profit"), [2_150, 2_870], (0, 3_000)),
        (Axis.fitted("Profit"), [0.1 + 0.2], (0, 0.3)),
        (Axis.fitted("Profit"), [0, np.nan, np.inf], (0, 1)),
        (Axis.fitted("Score", zero=False), [0.83, 0.99], (0.82, 1)),
        (Axis.fitted("Score").holding(-1, 1), [0.01], (-1, 1)),
        (Axis.fitted("Size", log=True), [0, 30, 27_000], (20, 50_000)),
        (Axis.fitted("Size", log=True), [100], (100, 200)),
        (Axis("Share", 0, 1), [-3, 3], (0, 1)),
    ],
)
def test_a_fitted_axis_ends_on_the_round_numbers_next_to_its_data(axis, values, ends):
    fitted = axis.fit(values)
    assert (fitted.low, fitted.high) == pytest.approx(ends)
    assert fitted.fit(values) == fitted


def test_a_still_picture_draws_bars_in_proportion_at_any_size():
    for unit in (0.001, 1, 1e6):
        bars = [Bar("A loss", "causal", -size * unit, "") for size in (1, 4, 28)]
        svg = to_svg(bar_chart(bars, Axis.fitted("Profit"), "Three losses."))
        lengths = [float(x) for x in re.findall(r'x2="([\d.]+)"[^>]*--causal', svg)]
        assert np.divide(lengths, lengths[0]) == pytest.approx([1, 4, 28])
        assert lengths[-1] > 500


@pytest.mark.parametrize("ends", [(5, 5, 5), (0, 0.1, 10), (9.9, 10, 0)])
def test_the_names_of_lines_that_end_together_stay_apart(ends):
    x = np.array([0.0, 1.0])
    lines = [Line(f"Line {n}", "truth", x, x * end) for n, end in enumerate(ends)]
    svg = to_svg(line_chart(lines, Axis("x", 0, 1), Axis.fitted("y"), "Three lines."))
    heights = sorted(map(float, re.findall(r'translate\([\d.]+,(-?[\d.]+)\)"[^>]*>Line', svg)))
    assert len(heights) == 3
    assert np.diff(heights).min() >= LINE_HEIGHT


@pytest.mark.parametrize("name", ["seeing-vs-doing", "hidden-confounder", "uplift"])
def test_no_setting_takes_a_line_off_its_chart_or_needs_a_new_specification(name):
    lesson = find_lesson(name)
    view = lesson.view()

    def charts(settings):
        slides = [view.slides.picture(kind, settings) for kind in ("situation", "reveal")]
        return [*slides, *view.memo_pictures(settings).values()]

    usual = charts(lesson.defaults)
    for settings in settings_to_try(name, random=4):
        if settings.rows <= lesson.defaults.rows and getattr(settings, "model", "") != "boosted":
            for chart, first in zip(charts(settings), usual, strict=True):
                assert_fits(chart)
                assert chart.spec == first.spec, settings
