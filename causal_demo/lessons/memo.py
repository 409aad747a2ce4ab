"""A lesson or a plan on one sheet of paper."""

from urllib.parse import urlencode

from causal_demo.lessons.lesson import Lesson, S
from causal_demo.reports import render
from causal_demo.reports.blocks import Figures
from causal_demo.settings import Choice, Settings, Slider
from causal_demo.words import CURRENCIES, with_bold


def memo(lesson: Lesson[S], settings: S, address: str) -> str:
    """One HTML file that needs no script and no network. `address` is the page's, without query."""
    view, result, changes = lesson.view(), lesson.run(settings), settings.changes()
    moot = settings.idle_settings() | (set() if lesson.is_simulated else {"seed"})
    active = [name for name in settings.controls() if name not in moot]
    return render(
        "memo.html",
        title=lesson.question,
        is_simulated=lesson.is_simulated,
        standfirst=view.standfirst,
        figures=Figures(view.headline(settings, result.figures)),
        picture=view.picture(settings, settings),
        verdict=with_bold(result.verdict),
        more_pictures=view.memo_pictures(settings),
        changed=[_in_words(settings, name) for name in active if name in changes],
        unchanged=[_in_words(settings, name) for name in active if name not in changes],
        link=f"{address}?{urlencode(changes)}".rstrip("?"),
    )


def _in_words(settings: Settings, name: str) -> str:
    control, value = settings.controls()[name], getattr(settings, name)
    if isinstance(control, Choice):
        value = control.options[value]
    elif isinstance(control, Slider):
        symbol = CURRENCIES[getattr(settings, "currency", "usd")]
        value = _amount(value, control.unit, symbol)
    elif isinstance(value, bool):
        value = "yes" if value else "no"
    return f"{control.label}: {value}"


def _amount(value: float, unit: str, symbol: str) -> str:
    sign, size = "−" if value < 0 else "", abs(value)
    if unit == "%":
        return f"{sign}{100 * size:,.10g}%"
    has_cents = unit == "$" and size % 1 and round(size, 2) == size
    digits = f"{size:,.2f}" if has_cents else f"{size:,.10g}"
    return f"{sign}{symbol if unit == '$' else ''}{digits}"
