"""The coupon lesson as equations and as code, with today's values."""

from causal_demo.lessons.coupons.settings import CouponSettings
from causal_demo.simulation.coupons import CouponWorld
from causal_demo.words import aligned

RESPONSE = aligned(
    [
        r"\text{gap} &\sim \text{LogNormal}\left(\operatorname{trunc}"
        r"\left(\tfrac{ca/2 + a - 150}{30} + 2\right), 1\right)",
        r"\text{days} &= \min(30, \text{Poisson}(22 + \tfrac{i - 500}{2000}))",
        r"\text{buys} &\sim \text{Binomial}\left(\text{days}, \tfrac{1}{1 + \text{gap}}\right)",
        r"\text{each} &= \lfloor \text{LogNormal}(m, 1) \rfloor",
        r"m &= \min\left(5,\ 0.1 + \tfrac{i - 500}{900} \cdot \tfrac{c}{8} + \tfrac{c}{9}\right)",
        r"\text{value} &= \text{purchases} - \text{acquisition cost} - c",
    ]
)


def policies(settings: CouponSettings) -> str:
    share = f"{100 * settings.randomized_share:.0f}"
    how = rf"by lot for {share}\%, the rest by age" if settings.randomized_share else "by age"
    return aligned(
        [
            rf"\text{{past}} &: \text{{{how},}}",
            r"&\quad \min(15, 5 \lfloor (a - 18) / 5 \rfloor)",
            r"\text{bands} &: \arg\max_c E[\text{value} \mid c, \text{band}]",
            r"\text{causal} &: \arg\max_c E[\text{value} \mid c, a, i, \text{region}]",
        ]
    )


def code(settings: CouponSettings) -> str:
    return f"""
        from causal_demo.simulation.coupons import CouponWorld

        world = CouponWorld({settings.arguments_for(CouponWorld)}).model()
        past = world.sample({settings.rows}, seed={settings.seed})

        # Seeing: what customers brought, by the coupon that they happened to get.
        print(past.groupby("coupon")["net_value"].mean())

        # Doing: give the same customers each coupon in turn.
        for coupon in (0, 5, 10, 15):
            everyone = world.do(coupon=coupon).sample({settings.rows}, seed={settings.seed})
            print(coupon, everyone["net_value"].mean())
    """
