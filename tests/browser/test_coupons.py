"""A coupon policy is set on the chart, and its profit stays in view."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.browser import PHONE, open_tab, settle, slider
from causal_demo import run_lesson
from causal_demo.lessons.coupons import LESSON, models
from causal_demo.simulation.coupons import COUPONS
from causal_demo.words import money

PROFIT = ".figure.role-own .value"


def cell(page, band, coupon):
    return page.get_by_role("button", name=f"Band {band}, ${coupon} coupon")


def profit(**settings):
    return money(run_lesson("coupons", **settings).figures["own"])


def coupons_in_address(page):
    settings = LESSON.defaults.changed(dict(parse_qsl(urlsplit(page.url).query)))
    return [getattr(settings, dial) for dial in settings.own_dials]


def test_quick_clicks_each_change_one_band_of_the_policy_on_screen(open_page):
    page = open_page("coupons?bands=4")
    slider(page, "own_coupon").press("Home")
    cell(page, 4, 5).click()
    cell(page, 3, 10).click()
    earned = profit(bands=4, own_policy="bands", band_1=0, band_2=0, band_3=10)
    expect(page.locator(PROFIT)).to_have_text(earned)
    settle(page)
    assert coupons_in_address(page) == [0, 0, 10, 5]
    expect(page.get_by_role("radio", name="By band")).to_be_checked()
    expect(page.locator(".verdict").first).to_be_in_viewport(ratio=0.99)


def test_a_tap_starts_from_the_coupon_that_a_rule_gives_most_of_each_band(open_page):
    rule = {"own_policy": "rule", "rule_income": 2000}
    commonest = COUPONS[models.own_shares(LESSON.defaults.changed(rule)).argmax(axis=1)].tolist()
    assert set(commonest[1:]) == {5, 10}
    page = open_page("coupons?own_policy=rule&rule_income=2000", PHONE)
    cell(page, 1, 15).tap()
    page.wait_for_url("**own_policy=bands**")
    assert coupons_in_address(page) == [15, *commonest[1:]]


def test_keys_pick_cells_and_the_focus_outlasts_each_redraw(open_page):
    page = open_page("coupons?bands=3")
    open_tab(page, "The maths")
    open_tab(page, "Why")
    page.get_by_text("More settings").focus()
    for _ in range(5):
        if not page.locator("path:focus").count():
            page.keyboard.press("Tab")
    for key in ("ArrowLeft", "ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(PROFIT)).to_have_text(
        profit(bands=3, own_policy="bands", band_1=10, band_3=10)
    )
    settle(page)
    expect(cell(page, 2, 5)).to_be_focused()
    for key in ("ArrowRight", "ArrowUp", "Space"):
        page.keyboard.press(key)
    page.wait_for_url("**band_3=0**")
    assert coupons_in_address(page) == [10, 5, 0]


@pytest.mark.parametrize(("height", "shown"), [(844, "text=/^Yours: /"), (550, PROFIT)])
def test_on_a_phone_the_profit_is_in_view_with_the_last_dial(open_page, height, shown):
    phone = PHONE | {"viewport": {"width": 390, "height": height}}
    page = open_page("coupons?own_policy=rule", phone)
    dial = slider(page, "rule_otherwise")
    dial.evaluate("thumb => thumb.scrollIntoView({ block: 'end' })")
    dial.evaluate("thumb => { thumb.stepDown(); thumb.dispatchEvent(new Event('input')); }")
    expect(page.locator(shown)).to_contain_text(profit(own_policy="rule", rule_otherwise=0))
    expect(page.locator(shown)).to_be_in_viewport(ratio=0.99)
    header = page.get_by_test_id("stHeader").bounding_box()
    assert page.locator(shown).bounding_box()["y"] >= header["height"]
