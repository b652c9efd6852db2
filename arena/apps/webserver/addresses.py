"""Finding, among this machine's network interfaces, the address by which another device reaches a server."""

import socket
from contextlib import suppress
from ipaddress import ip_address

import psutil

VIRTUAL_INTERFACES = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale", "wg")
"""Interfaces with these names seldom lead to the devices in the same room."""


def origin_of(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def is_private_to_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host in ("localhost", "")


def network_origin(host: str, port: int) -> str | None:
    """Return where other devices find a server that listens on this host, or None if they cannot."""
    if not is_private_to_this_machine(host):
        return origin_of(host, port)
    if host not in ("0.0.0.0", "::", ""):
        return None
    family = socket.AF_INET6 if host == "::" else socket.AF_INET
    stats = psutil.net_if_stats()
    candidates = [
        (interface, each.address)
        for interface, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == family and interface in stats and stats[interface].isup
        if not is_private_to_this_machine(each.address) and not ip_address(each.address).is_link_local
    ]
    if not candidates:
        return None
    physical = [address for interface, address in candidates if not interface.startswith(VIRTUAL_INTERFACES)]
    _, first_address = candidates[0]
    return origin_of(physical[0] if physical else first_address, port)
