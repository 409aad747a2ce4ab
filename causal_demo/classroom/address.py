"""The address at which phones can reach this server, found without any request."""

import socket
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urljoin, urlsplit

import psutil

COMMAND = "causal-demo --host 0.0.0.0"
EVERY_INTERFACE = ("", "0.0.0.0", "::")
# Containers, virtual machines and VPNs: networks that no phone in the room is on.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vbox", "vmnet", "vmware", "virtualbox")
_TUNNELS = ("tun", "tap", "utun", "wg", "tailscale", "zt", "ppp")


@dataclass(frozen=True)
class Invitation:
    """The link to project. If phones cannot follow it, `warning` says why and what to do."""

    link: str
    warning: str = ""
    command: str = ""


def invitation(page: str, code: str, listens_on: str, *, behind_proxy: bool) -> Invitation:
    """`page` is the presenter's own address. Unless it names this computer, phones can use it."""
    link = urlsplit(urljoin(page, f"join?room={code}"))
    if _is_loopback(listens_on) and not behind_proxy:
        warning = (
            "Phones cannot reach this server: it listens on this computer only. "
            'Stop it, and start it again with make run ARGS="--host 0.0.0.0", or with'
        )
        return Invitation(link.geturl(), warning, COMMAND)
    if not (_is_loopback(link.hostname or "") or link.hostname in EVERY_INTERFACE):
        return Invitation(link.geturl())
    if behind_proxy:
        warning = "Phones cannot reach this address. Open the page by the server's public name."
        return Invitation(link.geturl(), warning)
    host = best_address(_interfaces()) if listens_on in EVERY_INTERFACE else listens_on
    if host is None:
        warning = "Phones cannot reach this computer: it is on no network. Join one, then reload."
        return Invitation(link.geturl(), warning)
    host = f"[{host}]" if ":" in host else host
    return Invitation(link._replace(netloc=f"{host}:{link.port}" if link.port else host).geturl())


def best_address(interfaces: Mapping[str, Sequence[str]]) -> str | None:
    """Of each interface's addresses, the likeliest to be on the room's network: Wi-Fi first."""
    ranked = [
        (name.lower().startswith(_VIRTUAL + _TUNNELS), not name.lower().startswith("w"), address)
        for name, addresses in interfaces.items()
        for address in addresses
        if not (_is_loopback(address) or ip_address(address).is_link_local)
    ]
    return min(ranked, key=lambda rank: rank[:2])[-1] if ranked else None


def _interfaces() -> dict[str, list[str]]:
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    return {
        name: [entry.address for entry in entries if entry.family == socket.AF_INET]
        for name, entries in psutil.net_if_addrs().items()
        if name in up
    }


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.rpartition(".")[-1] == "localhost"
