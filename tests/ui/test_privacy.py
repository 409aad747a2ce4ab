import asyncio
from types import SimpleNamespace

from starlette.formparsers import MultiPartParser

from causal_demo.ui import privacy


def test_a_visitor_who_has_left_is_wiped_and_one_who_stays_is_not(monkeypatch):
    wiped, closed = [], []
    server = SimpleNamespace(is_active_session="here".__eq__, close_session=closed.append)
    visitors = {name: (-1e9, lambda name=name: wiped.append(name)) for name in ("here", "gone")}
    monkeypatch.setattr(privacy, "_visitors", visitors)
    monkeypatch.setattr(privacy, "_SWEEP_SECONDS", 0)
    monkeypatch.setattr(privacy.runtime, "get_instance", lambda: server)

    async def sweep_a_few_times():
        sweep = asyncio.create_task(privacy.see_visitors_out())
        for _ in range(5):
            await asyncio.sleep(0)
        sweep.cancel()

    asyncio.run(sweep_a_few_times())
    assert wiped == closed == ["gone"]
    assert list(visitors) == ["here"]


def test_no_upload_is_large_enough_to_spill_to_disk(monkeypatch):
    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    privacy.keep_uploads_in_memory()
    assert MultiPartParser.spool_max_size > privacy.st.get_option("server.maxUploadSize") * 2**20
