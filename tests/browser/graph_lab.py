"""What the graph lab's browser tests share."""

from playwright.sync_api import expect

from benchmarks.browser import settle

PAGE = "graph-lab"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def variable(page, name):
    return button(page, f"Adjust for {name}")


def says(page, words):
    expect(page.locator(".verdict")).to_contain_text(words)
    settle(page)
