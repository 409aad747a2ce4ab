"""What a room full of phones costs the server: python -m benchmarks.room [PHONES] [SECONDS]

The presenter is a real browser. Each phone makes the requests that its page would, on its own
connection and with its own cookies.
"""

import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from threading import Event
from urllib.parse import urlencode, urlsplit

import numpy as np
import psutil
from playwright.sync_api import expect

from benchmarks.browser import chromium, dashboard, settle, visit

ASK_EVERY = 2


class Phone:
    def __init__(self, link):
        address = urlsplit(link)
        self.connection = HTTPConnection(address.netloc, timeout=60)
        self.room, self.cookies, self.view = address.query, "", {}
        self.delays, self.revealed_at = [], None
        self.page_size = len(self.request("GET", f"{address.path}?{address.query}"))
        self.call("POST", "join")

    def request(self, method, path):
        headers = {"Cookie": self.cookies, "X-Requested-With": "benchmark"}
        self.connection.request(method, path, headers=headers)
        response = self.connection.getresponse()
        body = response.read()
        assert response.status in (200, 204), body
        if given := response.headers.get_all("Set-Cookie"):
            self.cookies = "; ".join(cookie.partition(";")[0] for cookie in given)
        return body

    def call(self, method, action, **query):
        start = time.perf_counter()
        if body := self.request(method, f"/api/room/{action}?{self.room}&{urlencode(query)}"):
            self.view = json.loads(body)
        self.delays.append(time.perf_counter() - start)


def take_part(link, number, stop):
    stop.wait(random.Random(number).uniform(0, ASK_EVERY))
    phone = Phone(link)
    while not stop.wait(ASK_EVERY):
        phone.call("GET", "view", seen=phone.view["version"])
        if phone.view["kind"] == "question" and phone.view["own"] is None:
            phone.call("POST", "vote", poll=phone.view["poll"], choice=number % 3)
        if phone.view["answer"]:
            phone.revealed_at = time.perf_counter()
            break
    return phone


def share_of_a_core(server, seconds):
    before = sum(server.cpu_times()[:2])
    time.sleep(seconds)
    return (sum(server.cpu_times()[:2]) - before) / seconds


def main(count=200, seconds=20):
    expect.set_options(timeout=60_000)
    with dashboard() as url, chromium() as browser, ThreadPoolExecutor(count) as crowd:
        server = min(psutil.Process().children(), key=lambda child: child.create_time())
        presenter = visit(browser, f"{url}/present?lesson=seeing-vs-doing")
        presenter.get_by_role("button", name="Open a room").click()
        link = presenter.locator(".lobby .link").inner_text()
        settle(presenter)
        presenter.get_by_role("button", name="Continue").click()
        # The server warms its caches after it starts.
        while (alone := share_of_a_core(server, 5)) > 0.05:
            pass
        memory, stop = server.memory_info().rss, Event()
        phones = [crowd.submit(take_part, link, number, stop) for number in range(count)]
        try:
            expect(presenter.get_by_role("button", name=f"{count} joined")).to_be_visible()
            waiting = share_of_a_core(server, seconds)
            presenter.keyboard.press("PageDown")
            expect(presenter.locator(".turnout")).to_contain_text(f"{count} of {count} voted")
            pressed = time.perf_counter()
            presenter.keyboard.press("PageDown")
            phones = [phone.result(timeout=60) for phone in phones]
        finally:
            stop.set()
        memory = server.memory_info().rss - memory
    delays = 1_000 * np.concatenate([phone.delays for phone in phones])
    print(f"Server CPU, presenter alone      {alone:.1%} of a core")
    print(f"Server CPU, {count} phones waiting   {waiting:.1%} of a core")
    print(f"Server memory added              {memory / 1e6:.1f} MB")
    print(f"A phone's page, uncompressed     {phones[0].page_size / 1e3:.1f} kB")
    print(f"Answer time, median and p95      {np.percentile(delays, [50, 95]).round(1)} ms")
    print(f"Reveal on the last phone after   {max(p.revealed_at for p in phones) - pressed:.1f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
