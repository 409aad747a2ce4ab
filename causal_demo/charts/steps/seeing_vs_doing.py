"""The marketing lesson's picture at each step."""

from causal_demo.charts.seeing_vs_doing import forecast_picture, graph, main_picture
from causal_demo.charts.steps import Pictures

PICTURES: Pictures = {"situation": forecast_picture, "reveal": main_picture, "explanation": graph}
