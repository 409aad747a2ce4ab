"""The campaigns lesson as equations and as code, with today's values."""

from causal_demo.lessons.campaigns.models import TRAITS
from causal_demo.lessons.campaigns.settings import CampaignSettings
from causal_demo.simulation import campaigns as world
from causal_demo.words import aligned

ESTIMATORS = aligned(
    [
        r"\text{plug-in} &= \operatorname{mean}\,[\,m_1(x) - m_0(x)\,]",
        r"\text{robust} &= \text{plug-in} + \operatorname{mean}\left[a\,\frac{y - m_1(x)}{e(x)}"
        r"\right]",
        r"&\quad - \operatorname{mean}\left[(1 - a)\,\frac{y - m_0(x)}{1 - e(x)}\right]",
    ]
)


def equations(settings: CampaignSettings) -> str:
    effects = zip(world.A_EFFECTS, world.COUNTRIES, strict=True)
    by_country = r",\ ".join(rf"{effect:g}\ \text{{({name})}}" for effect, name in effects)
    return aligned(
        [
            r"\mathbb{E}[y] &= 6 + 0.1\,\text{age} + v + 0.08\,v^2",
            rf"&\quad + {world.HIGH_SEASON:g}\,\text{{season}} + {world.PLANNING_SPEND:g}\,u",
            rf"&\quad + \tau\,a + (22 - 0.8\,v)\,b - {settings.clash:g}\,a\,b",
            rf"\tau &= {by_country}",
        ]
    )


def code(settings: CampaignSettings) -> str:
    return f"""
        from causal_demo import analyze, make_panel
        from causal_demo.simulation.campaigns import CampaignWorld

        world = CampaignWorld({settings.arguments_for(world.CampaignWorld)})
        users, sends, purchases = world.logs({settings.rows}, seed={settings.seed})

        # Your own three tables go here. Every column can have another name.
        panel = make_panel(
            users, sends, purchases,
            traits={TRAITS}, history_days={world.MONTH_DAYS}, until="{world.LAST_DAY}",
        )

        # The default models are richer than this page's linear ones, so the cents will differ.
        print(analyze(
            panel.table, panel.actions["A"], panel.outcome,
            covariates=panel.held_fixed("A"), cluster=panel.user,
        ))
    """
