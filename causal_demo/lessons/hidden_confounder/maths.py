"""The hidden-confounder lesson as equations and as code, with today's values."""

from causal_demo.lessons.hidden_confounder.models import NEW_ITEMS
from causal_demo.lessons.hidden_confounder.settings import HiddenSettings
from causal_demo.simulation.hidden_confounder import ShopWorld
from causal_demo.words import aligned


def equations(settings: HiddenSettings) -> str:
    follows = (1 + settings.confounding) / 2
    return aligned(
        [
            r"u &\sim \text{Bernoulli}(0.5), \quad x_1, x_2 \sim N(0, 1)",
            rf"t &= u \text{{ with chance }} {follows:g}, \text{{ else }} 1 - u",
            rf"y &= {settings.hidden_effect:g}\,u + t + 2 x_1 + 3 x_2 + t x_1 + x_1 x_2",
        ]
    )


def gains(settings: HiddenSettings) -> str:
    product = rf"{settings.hidden_effect:g} \times ({settings.confounding:g})"
    return aligned(
        [
            r"\text{doing} &= 1 + x_1",
            rf"\text{{seeing}} &= 1 + x_1 + \underbrace{{{product}}}"
            rf"_{{\text{{bias}} \,=\, {settings.world.bias + 0.0:.2f}}}",
        ]
    )


def code(settings: HiddenSettings) -> str:
    return f"""
        from sklearn.linear_model import LinearRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import PolynomialFeatures
        from causal_demo.simulation.hidden_confounder import ShopWorld

        shop = ShopWorld({settings.arguments_for(ShopWorld)}).model()
        past = shop.sample({settings.rows}, seed={settings.seed})
        x = ["style", "brand", "photo"]
        model = make_pipeline(PolynomialFeatures(interaction_only=True), LinearRegression())
        model.fit(past[x], past["price"])

        # The same new items, without a photo and with one.
        plain = shop.do(photo=0).sample({NEW_ITEMS}, seed={settings.seed}, cohort=1)
        shot = shop.do(photo=1).sample({NEW_ITEMS}, seed={settings.seed}, cohort=1)
        promised = model.predict(shot[x]) - model.predict(plain[x]) - {settings.cost}
        delivered = shot["price"] - plain["price"] - {settings.cost}
        print(promised[promised > 0].sum(), delivered[promised > 0].sum())
    """
