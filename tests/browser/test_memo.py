import re
from base64 import b64encode
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.browser import PHONE, settle, slider
from causal_demo.lessons.catalogue import NAMES, find_lesson
from causal_demo.settings import Slider
from causal_demo.tools.plan_a_test import PLAN
from causal_demo.ui.streamlit_internals import static_files


def shown(page):
    return [page.locator(part).first.text_content() for part in ("h1", ".verdict")] + [
        page.locator(".figures").first.locator("span").all_text_contents()
    ]


def with_fixed_fonts(memo):
    """A copy that holds its first choice of fonts, whatever is installed. Streamlit ships them."""
    files = {"Source Sans 3": "SourceSansVF-Upright*", "Source Serif 4": "SourceSerif*-Roman*"}
    files["Source Sans"] = files["Source Sans 3"]
    rules = []
    for family, pattern in files.items():
        (file,) = (file for file in static_files().values() if file.match(pattern))
        source = f"url(data:font/woff2;base64,{b64encode(file.read_bytes()).decode()})"
        rules.append(
            f"@font-face {{ font-family: '{family}'; font-weight: 200 900; src: {source} }}"
        )
    allowing_fonts = memo.replace(b"default-src 'none';", b"default-src 'none'; font-src data:;")
    return allowing_fonts + f"<style>{''.join(rules)}</style>".encode()


def open_memo(page, folder, **device):
    """Download the memo, and open it as a file with no network and no scripts."""
    with page.expect_download() as download:
        page.get_by_role("button", name="Download a one-page memo").click()
    (folder / "memo.html").write_bytes(with_fixed_fonts(download.value.path().read_bytes()))
    reader = page.context.browser.new_context(offline=True, java_script_enabled=False, **device)
    memo = reader.new_page()
    memo.goto((folder / "memo.html").as_uri())
    memo.evaluate("Promise.all([...document.fonts].map((font) => font.load())).then(() => null)")
    return memo


@pytest.mark.parametrize("name", [*NAMES, PLAN.name])
def test_with_every_slider_moved_the_memo_is_the_page_on_one_sheet(page, site, tmp_path, name):
    defaults = (PLAN if name == PLAN.name else find_lesson(name)).defaults
    sliders = {key: c for key, c in defaults.controls().items() if isinstance(c, Slider)}
    moved = {
        key: min(round(getattr(defaults, key) + c.step, 6), c.high) for key, c in sliders.items()
    }
    page.goto(f"{site}/{name}?{urlencode(moved)}")
    settle(page)
    memo = open_memo(page, tmp_path)
    assert shown(memo) == shown(page)
    expect(memo.locator(".kicker")).to_contain_text("A plan" if name == PLAN.name else "Simulated")
    assert memo.locator("figure svg").count() >= 2
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", memo.pdf(format=paper))) == 1
    memo.emulate_media(media="print")
    memo.set_viewport_size({"width": 695, "height": 935})  # Letter, less its margins.
    boxes = [part.bounding_box() for part in memo.locator("svg, .basis, footer").all()]
    assert boxes[0]["height"] > 200
    assert max(box["y"] + box["height"] for box in boxes[:-2]) <= boxes[-2]["y"] + 1
    link = urlsplit(memo.get_by_role("link").get_attribute("href"))
    assert page.url.startswith(f"{link.scheme}://{link.netloc}{link.path}?")
    linked = {key: value for key, value in parse_qsl(link.query) if key != "tab"}
    assert defaults.changed(linked) == defaults.changed(moved)


@pytest.mark.parametrize(
    ("path", "label"),
    [
        ("campaigns?subgroup=italy&tab=The+fix", "Which users: Italy"),
        ("uplift?tab=Is+it+luck%3F", "Is it luck?"),
        ("plan-a-test?wait=30&tab=Duration", "Days to wait for sales: 30"),
    ],
)
def test_the_memo_holds_the_open_tabs_result_under_its_settings(page, site, tmp_path, path, label):
    page.goto(f"{site}/{path}")
    settle(page)
    memo = open_memo(page, tmp_path)
    result = page.get_by_role("tabpanel").locator(".verdict").first.text_content()
    expect(memo.locator(".tab .verdict")).to_have_text(result)
    expect(memo.locator(".tab")).to_contain_text(label)
    expect(memo.locator(".basis")).not_to_contain_text("Which users")
    assert len(re.findall(rb"/Type\s*/Page\b", memo.pdf(format="Letter"))) == 1


def test_a_page_reached_from_another_links_to_itself(page, site, tmp_path):
    page.goto(f"{site}/?competition_to_marketing=-1")
    settle(page)
    page.get_by_role("link", name=PLAN.question).click()
    expect(page.locator("h1")).to_have_text(PLAN.question)
    settle(page)
    memo = open_memo(page, tmp_path)
    expect(memo.get_by_role("link")).to_have_attribute("href", f"{page.url}?tab=Cost")
    expect(memo.locator("main")).to_contain_text("an even split needs 80,682 in each group")


def test_the_memo_follows_the_controls_names_what_changed_and_fits_a_phone(page, site, tmp_path):
    page.goto(f"{site}/plan-a-test?currency=eur&cost=0.1&average=70")
    settle(page)
    slider(page, "customers").press("ArrowRight")
    expect(page.locator(".figure .value").first).to_have_text("22,000")
    settle(page)
    memo = open_memo(page, tmp_path, **PHONE)
    expect(memo.locator("p", has_text="Changed settings")).to_have_text(
        "Changed settings. Customers: 220,000 · Cost of a contact: €0.10 · Currency: €"
    )
    assert memo.locator("body").bounding_box()["width"] <= 390
