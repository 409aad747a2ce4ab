"""The marketing lesson as equations and as code, with today's values."""

from causal_demo.lessons.seeing_vs_doing.sentences import biases
from causal_demo.lessons.seeing_vs_doing.settings import SeeingSettings
from causal_demo.words import aligned


def equations(settings: SeeingSettings) -> str:
    spend = r"\text{marketing}"
    bought = f"g({spend})" if settings.diminishing_returns else spend
    lines = [
        r"\text{competition} &= \varepsilon_1",
        rf"{spend} &= {settings.competition_to_marketing:g}\,\text{{competition}} + \varepsilon_2",
        rf"\text{{visits}} &= {settings.marketing_to_visits:g}\,{bought} + \varepsilon_3",
        rf"\text{{sales}} &= {settings.visits_to_sales:g}\,\text{{visits}}"
        rf" {settings.competition_to_sales:+g}\,\text{{competition}}",
        rf"&\quad {settings.marketing_to_sales:+g}\,{spend} + {settings.noise:g}\,\varepsilon_4",
    ]
    if settings.diminishing_returns:
        lines.append(r"g(m) &= m - 2 \ln \cosh(m/2)")
    return aligned(lines)


def slopes(settings: SeeingSettings) -> str:
    effect, (confounding, blocked) = settings.world.true_effect, biases(settings)
    product = rf"{settings.marketing_to_visits:g} \times ({settings.visits_to_sales:g})"
    return aligned(
        [
            rf"\text{{effect}} &= {product} {settings.marketing_to_sales:+g} = {effect:.3f}",
            rf"\text{{slope}} &= {effect:.3f}"
            rf"\underbrace{{{confounding:+.3f}}}_{{\text{{confounding}}}}"
            rf"\underbrace{{{blocked:+.3f}}}_{{\text{{mediator}}}}"
            rf" = {effect + confounding + blocked:.3f}",
        ]
    )


def code(settings: SeeingSettings) -> str:
    return f"""
        from sklearn.linear_model import LinearRegression
        from causal_demo.simulation.marketing import MarketingWorld

        world = MarketingWorld({settings.arguments_for(type(settings.world))}).model()
        stores = world.sample({settings.rows}, seed={settings.seed})

        # Seeing: the slope on marketing, with these inputs held fixed.
        inputs = {["marketing", *settings.also_sees]}
        print(LinearRegression().fit(stores[inputs], stores["sales"]).coef_[0])

        # Doing: give the same stores two different budgets.
        more = world.do(marketing=0.5).sample({settings.rows}, seed={settings.seed})
        less = world.do(marketing=-0.5).sample({settings.rows}, seed={settings.seed})
        print((more["sales"] - less["sales"]).mean())
    """
