import pytest

from causal_demo.classroom import address
from causal_demo.classroom.address import best_address, invitation

LOCAL = "http://localhost:8501/present"


@pytest.fixture(autouse=True)
def _laptop(monkeypatch):
    monkeypatch.setattr(address, "_interfaces", lambda: {"wlan0": ["192.168.1.20"]})


@pytest.mark.parametrize("listens_on", ["127.0.0.1", "localhost", "::1"])
@pytest.mark.parametrize("page", [LOCAL, "http://classroom.test:8501/present"])
def test_on_loopback_the_invitation_warns_and_gives_the_command(page, listens_on):
    found = invitation(page, "K7PX3", listens_on, behind_proxy=False)
    assert "Phones cannot reach" in found.warning
    assert found.command == "causal-demo --host 0.0.0.0"


@pytest.mark.parametrize(
    ("page", "listens_on", "behind_proxy", "origin"),
    [
        (LOCAL, "0.0.0.0", False, "http://192.168.1.20:8501"),
        ("http://0.0.0.0:8501/workshop", "0.0.0.0", False, "http://192.168.1.20:8501"),
        ("http://127.0.0.1/present", "::", False, "http://192.168.1.20"),
        ("http://10.0.0.7:8501/present", "0.0.0.0", False, "http://10.0.0.7:8501"),
        ("https://example.org/demo/present", "127.0.0.1", True, "https://example.org/demo"),
    ],
)
def test_the_link_uses_an_address_that_phones_can_reach(page, listens_on, behind_proxy, origin):
    found = invitation(page, "K7PX3", listens_on, behind_proxy=behind_proxy)
    assert (found.link, found.warning) == (f"{origin}/join?room=K7PX3", "")


def test_a_proxy_reached_as_localhost_or_a_computer_on_no_network_gets_a_warning(monkeypatch):
    assert "public name" in invitation(LOCAL, "K7PX3", "0.0.0.0", behind_proxy=True).warning
    monkeypatch.setattr(address, "_interfaces", lambda: {"lo": ["127.0.0.1"]})
    assert "no network" in invitation(LOCAL, "K7PX3", "0.0.0.0", behind_proxy=False).warning


def test_wifi_comes_before_a_cable_and_both_before_containers_and_tunnels():
    interfaces = {"docker0": ["172.17.0.1"], "wg0": ["10.8.0.2"], "eth1": ["169.254.3.3"]}
    assert best_address(interfaces | {"en0": ["10.1.1.5"]}) == "10.1.1.5"
    assert best_address(interfaces | {"eth0": ["10.1.1.5"], "Wi-Fi": ["10.2.2.9"]}) == "10.2.2.9"
