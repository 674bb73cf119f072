"""Which of this machine's addresses a phone in the same room is likeliest to reach.

Only the adapters' names and addresses are read. The route to the internet would be a poor guide,
since that is just what a VPN takes over.
"""

import re
from enum import IntEnum, auto
from ipaddress import IPv4Address, IPv4Network
from typing import NamedTuple

import ifaddr


class Kind(IntEnum):
    """From the likeliest to the least likely."""

    WIRELESS = auto()
    WIRED = auto()  # or unknown
    SHARED = auto()  # a bridge, hotspot or virtual switch, which may or may not face the room
    VIRTUAL = auto()  # a VPN, or the network of a virtual machine or container
    LOOPBACK = auto()


class OwnAddress(NamedTuple):
    ip: str
    adapter: str  # as the system's settings name it
    kind: Kind


# Linux and macOS have short names, which begin with the kind. On Windows the name is a GUID, and
# the kind is told by the maker's description and by the name in the settings.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth(?!ernet)|virbr|vboxnet|vmnet|vnic|lx[cd]br|incusbr|podman|cni|flannel|cali"
    r"|u?tun|tap|wg|ppp|ipsec|zt|feth|ham\d|gpd|cscotun|nordlynx|proton|dummy|mpqemubr|bridge1\d\d)"
    r"|vpn|tunnel|wireguard|wintun|tailscale|zerotier|hamachi|mullvad|cloudflare ?warp|anyconnect"
    r"|cisco secure|pangp|globalprotect|fortinet|juniper|pulse secure|ivanti|sonicwall|zscaler"
    r"|check point|virtualbox|vmware virtual|host-only|loopback|bluetooth"
    r"|\((wsl|default switch|nat\))|dockernat",
    re.IGNORECASE | re.MULTILINE,
)
_SHARED = re.compile(r"^(br\d|bridge)|virtual|vethernet", re.IGNORECASE | re.MULTILINE)
_WIRELESS = re.compile(r"^wl|wi-?fi|wireless|wlan|802\.11", re.IGNORECASE | re.MULTILINE)
# VirtualBox's own network, and a range that only proxies and tests use.
_VIRTUAL_RANGES = IPv4Network("192.168.56.0/24"), IPv4Network("198.18.0.0/15")


def ranked() -> list[OwnAddress]:
    """The IPv4 addresses, the likeliest first. One that no network has given out is left out."""
    found = [
        OwnAddress(ip.ip, ip.nice_name, _kind(adapter, ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not IPv4Address(ip.ip).is_link_local
    ]
    likeliest: dict[str, OwnAddress] = {}
    for address in sorted(found, key=lambda address: address.kind):
        likeliest.setdefault(address.ip, address)
    return list(likeliest.values())


def _kind(adapter: ifaddr.Adapter, ip: ifaddr.IP) -> Kind:
    address, names = IPv4Address(ip.ip), f"{adapter.name}\n{adapter.nice_name}\n{ip.nice_name}"
    if address.is_loopback:
        return Kind.LOOPBACK
    if _VIRTUAL.search(names):
        return Kind.VIRTUAL
    if _SHARED.search(names):
        return Kind.SHARED
    if _WIRELESS.search(names):
        return Kind.WIRELESS
    has_no_neighbours = ip.network_prefix >= 31  # as at one end of a tunnel
    if has_no_neighbours or any(address in network for network in _VIRTUAL_RANGES):
        return Kind.VIRTUAL
    return Kind.WIRED
