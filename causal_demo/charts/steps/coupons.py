"""The coupon lesson's picture at each step."""

from causal_demo.charts.coupon_bands import band_chart
from causal_demo.charts.coupons import flattening_picture, scoreboard
from causal_demo.charts.steps import Pictures
from causal_demo.lessons.coupons.models import bands, figures

POLICIES = ("history", "flat", "band", "causal", "best_possible")

PICTURES: Pictures = {
    # The lesson's own picture would add the true values if its settings asked for them.
    "situation": lambda settings: band_chart(bands(settings)),
    "reveal": lambda settings: scoreboard(figures(settings), POLICIES),
    "explanation": flattening_picture,
}
