from playwright.sync_api import expect

from benchmarks.browser import settle, slider
from benchmarks.drag import drag


def test_a_logarithmic_slider_steps_takes_a_typed_value_and_marks_one_out_of_range(open_page):
    page = open_page("plan-a-test")
    expect(page.locator(".verdict").first).to_be_in_viewport(ratio=0.99)
    box = page.get_by_role("textbox", name="Customers, exactly")
    slider(page, "customers").press("ArrowRight")
    expect(box).to_have_value("220,000")
    box.fill("137,420")
    box.press("Enter")
    expect(page.locator(".figure .value").first).to_have_text("13,742")
    lift = page.get_by_role("textbox", name="Lift to detect, exactly")
    lift.fill("250")
    lift.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("from 0.5% to 100%. The page still uses 10%")
    assert page.url.endswith("?customers=137420")
    assert drag(page, "holdout", seconds=60, until_redraws=8).faults == []


def test_the_controls_follow_the_outcome_and_the_currency(open_page):
    page = open_page("plan-a-test?currency=gbp")
    expect(page.get_by_role("textbox", name="Margin on a sale")).to_have_value("£100")
    page.get_by_role("radio", name="An amount spent").click()
    page.get_by_role("radio", name="€").click()
    settle(page)
    expect(page.locator("#base_rate")).to_be_hidden()
    expect(page.get_by_role("textbox", name="Average spend today")).to_have_value("€10")
