"""Who should get which coupon? Bands of a good predictor against a model of the response."""

from causal_demo.lessons.coupons.models import customers, figures
from causal_demo.lessons.coupons.sentences import verdict
from causal_demo.lessons.coupons.settings import PRESETS, CouponSettings
from causal_demo.lessons.lesson import Lesson

LESSON = Lesson(
    name="coupons",
    question="Who should get which coupon?",
    defaults=CouponSettings(),
    presets=PRESETS,
    figures=figures,
    verdict=verdict,
    data=customers,
)
