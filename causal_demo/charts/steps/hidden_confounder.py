"""The hidden-confounder lesson's picture at each step."""

import numpy as np

from causal_demo.charts.chart import Chart
from causal_demo.charts.hidden_confounder import GAIN, STYLE, graph, main_picture
from causal_demo.charts.lines import Line, line_chart
from causal_demo.charts.steps import Pictures
from causal_demo.lessons.hidden_confounder import models
from causal_demo.lessons.hidden_confounder.models import STYLES
from causal_demo.lessons.hidden_confounder.settings import HiddenSettings


def plan(settings: HiddenSettings) -> Chart:
    gain, cost = models.fit(settings).curve, np.full_like(STYLES, settings.cost)
    lines = [
        Line("Cost of\na photo", "baseline", STYLES, cost),
        Line("The model", "prediction", STYLES, gain, cost, np.maximum(gain, cost)),
    ]
    return line_chart(lines, STYLE, GAIN, "A photo's predicted gain by style, beside its cost.")


PICTURES: Pictures = {"situation": plan, "reveal": main_picture, "explanation": graph}
