"""Who should get which coupon? Bands of a good predictor against a model of the response."""

from typing import TYPE_CHECKING

from causal_demo.lessons.coupons.models import customers, figures
from causal_demo.lessons.coupons.sentences import verdict
from causal_demo.lessons.coupons.settings import PRESETS, CouponSettings
from causal_demo.lessons.lesson import Lesson

if TYPE_CHECKING:
    from causal_demo.lessons.view import View


def _view() -> "View[CouponSettings]":
    from causal_demo.lessons.coupons.view import VIEW

    return VIEW


LESSON = Lesson(
    name="coupons",
    title="Coupons",
    question="Who should get which coupon?",
    defaults=CouponSettings(),
    presets=PRESETS,
    figures=figures,
    verdict=verdict,
    data=customers,
    view=_view,
)
