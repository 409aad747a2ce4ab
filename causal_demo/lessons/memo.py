"""A lesson or a plan on one sheet of paper."""

from urllib.parse import urlencode

from causal_demo.lessons.lesson import Lesson, S
from causal_demo.reports import render
from causal_demo.reports.blocks import Figures
from causal_demo.settings import Choice, Settings, Slider
from causal_demo.ui.transcript import Transcript
from causal_demo.words import with_bold


def memo(lesson: Lesson[S], settings: S, address: str, tab: Transcript) -> str:
    """One HTML file that needs no script and no network. `address` is the page's, without query."""
    view, result, changes = lesson.view(), lesson.run(settings), settings.changes()
    moot = settings.idle_settings() | (set() if lesson.is_simulated else {"seed"})
    active = [name for name in settings.controls() if name not in {*moot, *view.for_one_tab}]
    # A verdict on drawings, which a memo leaves out, makes no sense alone.
    has_result = bool(tab.verdict and (tab.charts or tab.controls))
    standing = view.memo_verdict(settings) if view.memo_verdict else ""
    return render(
        "memo.html",
        title=lesson.question,
        is_simulated=lesson.is_simulated,
        standfirst=view.standfirst,
        figures=Figures(view.headline(settings, result.figures)),
        picture=view.picture(settings),
        verdict=with_bold(result.verdict),
        standing=with_bold(standing) if standing != tab.verdict else "",
        more_pictures={} if has_result else view.memo_pictures(settings),
        tab=tab if has_result else None,
        tab_verdict=with_bold(tab.verdict),
        tab_settings=[_in_words(settings, name) for name in tab.controls if name not in moot],
        changed=[_in_words(settings, name) for name in active if name in changes],
        unchanged=[_in_words(settings, name) for name in active if name not in changes],
        link=f"{address}?{urlencode(changes | ({'tab': tab.tab} if has_result else {}))}".rstrip(
            "?"
        ),
    )


def _in_words(settings: Settings, name: str) -> str:
    control, value = settings.controls()[name], getattr(settings, name)
    if isinstance(control, Choice):
        value = control.options[value]
    elif isinstance(control, Slider):
        value = control.written(value, getattr(settings, "currency", "usd"))
    elif isinstance(value, bool):
        value = "yes" if value else "no"
    return f"{control.label}: {value}"
