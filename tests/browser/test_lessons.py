import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle
from benchmarks.drag import LIVE_SLIDERS, drag
from causal_demo.lessons.catalogue import NAMES

every_page = pytest.mark.parametrize("path", ["", *NAMES])


def numbers(page):
    return page.locator(".st-key-scene :is(.figures, .verdict)").all_inner_texts()


@every_page
def test_the_scene_fits_a_projector_and_follows_a_drag_without_a_jump(open_page, path):
    page = open_page(path)
    for part in (".figures", ".stVegaLiteChart", ".verdict"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)
    result = drag(page, page.evaluate(LIVE_SLIDERS)[0], seconds=60, until_redraws=8)
    assert result.redraws >= 3
    assert result.faults == []


def test_the_home_page_leads_into_the_lessons_and_back(open_page):
    page = open_page("?competition_to_marketing=-1")
    before = numbers(page)
    page.get_by_role("link", name="Lesson 1").click()
    expect(page.locator("h1")).to_have_text("Will more marketing raise sales?")
    expect(page.locator("#competition_to_marketing")).to_have_value("0.6")
    page.go_back()
    expect(page.locator("h1")).to_contain_text("A good forecast")
    settle(page)
    assert numbers(page) == before
