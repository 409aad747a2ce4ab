"""Self-contained HTML documents, from the templates beside this file."""

import logging
from datetime import date
from functools import cache
from importlib.metadata import version
from platform import python_version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from causal_demo import __version__
from causal_demo.charts.chart import Chart
from causal_demo.charts.palette import css_variables
from causal_demo.charts.still import to_svg
from causal_demo.charts.vega_process import NotDrawnError
from causal_demo.reports.blocks import Block
from causal_demo.reports.stand_in import stand_in

_LIBRARIES = ("numpy", "pandas", "scikit-learn", "scipy", "pyarrow")


def render(template: str, **context: Any) -> str:
    """Fill in a template that extends `base.html`. Every value is escaped."""
    versions = {"Python": python_version(), "causal-demo": __version__}
    versions |= {name: version(name) for name in _LIBRARIES}
    page = _templates().get_template(template)
    return page.render(context, versions=versions, today=date.today(), palette=css_variables())


def to_html(block: Block) -> str:
    """One block, as a report would set it."""
    return str(vars(_templates().get_template("blocks.html").module)["show"](block))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["figure"] = _figure
    return templates


def _figure(chart: Chart, width: int) -> Markup:
    try:
        figure = Markup('<figure role="img" aria-label="{}">{}</figure>')
        return figure.format(chart.spec["description"], Markup(to_svg(chart, width)))
    except NotDrawnError as error:
        _warn_once(str(error))
        return Markup("".join(map(to_html, stand_in(chart, str(error)))))


@cache
def _warn_once(cause: str) -> None:
    logging.getLogger(__name__).warning("Tables stand in for charts. %s", cause)
