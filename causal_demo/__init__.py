"""Why a model that predicts well can decide badly, and what to do instead."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from causal_demo.errors import DataError as DataError
    from causal_demo.graphs.dag import Dag as Dag
    from causal_demo.lessons.catalogue import run_lesson as run_lesson
    from causal_demo.lessons.lesson import LessonResult as LessonResult
    from causal_demo.methods.analysis import analyze as analyze
    from causal_demo.methods.checks.sensitivity import Sensitivity as Sensitivity
    from causal_demo.methods.decisions.qini import QiniCurve as QiniCurve
    from causal_demo.methods.decisions.qini import qini as qini
    from causal_demo.methods.decisions.ranking import Ranking as Ranking
    from causal_demo.methods.decisions.terms import Terms as Terms
    from causal_demo.methods.designs.adjusted import Analysis as Analysis
    from causal_demo.methods.designs.protocol import Result as Result
    from causal_demo.methods.estimate import Estimate as Estimate
    from causal_demo.methods.review.finding import Finding as Finding
    from causal_demo.methods.review.finding import OpenQuestionError as OpenQuestionError
    from causal_demo.tables.files import read_table as read_table
    from causal_demo.tables.logs.assembly import Panel as Panel
    from causal_demo.tables.panel import make_panel as make_panel

__version__ = "0.1.0"

# Loaded on first use, so that the command line starts without scikit-learn.
_HOMES = {
    "Dag": "graphs.dag",
    "DataError": "errors",
    "read_table": "tables.files",
    "make_panel": "tables.panel",
    "qini": "methods.decisions.qini",
    "analyze": "methods.analysis",
    "run_lesson": "lessons.catalogue",
    "Finding": "methods.review.finding",
    "OpenQuestionError": "methods.review.finding",
    "Analysis": "methods.designs.adjusted",
    "Result": "methods.designs.protocol",
    "Estimate": "methods.estimate",
    "Terms": "methods.decisions.terms",
    "Ranking": "methods.decisions.ranking",
    "QiniCurve": "methods.decisions.qini",
    "Sensitivity": "methods.checks.sensitivity",
    "LessonResult": "lessons.lesson",
    "Panel": "tables.logs.assembly",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
