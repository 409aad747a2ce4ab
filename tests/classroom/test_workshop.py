import re
from dataclasses import asdict

import pytest

from causal_demo import run_lesson
from causal_demo.classroom.decks import DECKS
from causal_demo.classroom.workshop.policies import policies
from causal_demo.classroom.workshop.settings import HOSTS_NUMBERS, WorkshopSettings
from causal_demo.classroom.workshop.slides import STEPS
from tests.support import assert_centred_on, assert_fits, extremes

EXTREMES = [
    WorkshopSettings().changed({name: end})
    for name, control in WorkshopSettings.controls().items()
    for end in extremes(control)
]


def everything_said(settings):
    steps = [asdict(STEPS.step(kind, settings)) for kind in STEPS.kinds]
    pictures = [DECKS["workshop"].picture(kind, settings) for kind in STEPS.kinds]
    tables = [t.to_csv() for p in pictures if not isinstance(p, str) for t in p.tables.values()]
    return repr([steps, tables])


def test_with_the_lessons_numbers_the_workshop_delivers_the_lessons_profits():
    _, likely, uplift, nobody = policies(WorkshopSettings(customers=10_000))
    found = run_lesson("uplift").figures
    assert likely.delivered == pytest.approx(found["likely_buyers"])
    assert uplift.delivered == pytest.approx(found["uplift"])
    assert (nobody.promised, nobody.delivered) == (0, 0)


def test_contacting_everybody_promises_every_sale_and_delivers_the_added_ones():
    """Half buy after a contact. It wins over 25% and puts off 10%."""
    worlds = (WorkshopSettings(seed, customers=1_000, margin=80, cost=3) for seed in range(20))
    everybody = [policies(settings)[0] for settings in worlds]
    assert_centred_on([policy.promised for policy in everybody], 1_000 * (0.5 * 80 - 3))
    assert_centred_on([policy.delivered for policy in everybody], 1_000 * (0.15 * 80 - 3))


def test_money_scales_with_the_customers_and_with_the_prices():
    base = policies(WorkshopSettings(customers=1_000, margin=20, cost=2))
    scaled = policies(WorkshopSettings(customers=3_000, margin=2_000, cost=200))
    for small, large in zip(base, scaled, strict=True):
        assert large.promised == pytest.approx(300 * small.promised)
        assert large.delivered == pytest.approx(300 * small.delivered)


def test_the_planner_takes_any_of_the_hosts_numbers_unchanged():
    for settings in EXTREMES:
        for name in HOSTS_NUMBERS:
            assert getattr(settings.plan, name) == getattr(settings, name)


def test_a_price_is_said_with_every_digit_that_was_typed():
    said = [WorkshopSettings().price(amount) for amount in (20.0, 12.5, 0.004, 0.00005, 1200.125)]
    assert said == ["$20", "$12.50", "$0.004", "$0.00005", "$1,200.125"]


def test_every_amount_is_in_the_hosts_currency():
    said = everything_said(WorkshopSettings(currency="gbp"))
    assert "£" in said
    assert "$" not in said


def test_at_every_extreme_the_right_choice_delivers_most_and_every_bar_fits_its_axis():
    for settings in EXTREMES:
        delivered = [policy.delivered for policy in policies(settings)]
        for place in STEPS.answer(settings).right:
            assert delivered[place] == pytest.approx(max(delivered))
        assert not re.search(r"\b(nan|inf)\b", everything_said(settings)), settings
        assert_fits(DECKS["workshop"].picture("reveal", settings))
