"""The lab opened to the local network: where to find it, and how much each visitor may use."""

import ipaddress
import sys
from typing import NamedTuple

import ifaddr
import segno

from iforest_lab.tables.limits import Limits

MAX_VISITORS = 150
# A class shares one machine's memory, so its uploads are small.
UPLOAD_LIMITS = Limits(megabytes=2, unpacked_megabytes=10, lines=20_000, cells=200_000)


class Invitation(NamedTuple):
    """The address for the class, and a picture of it."""

    address: str
    qr_code: str  # as a data: URL


def own_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest for a class first."""
    found = [
        (adapter.name.startswith(("docker", "br-", "veth", "virbr", "tun", "utun")), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ipaddress.ip_address(ip.ip).is_link_local
    ]
    return [ip for _, ip in sorted(found, key=lambda pair: (pair[1].startswith("127."), pair[0]))]


def invite(address: str, others: list[str]) -> Invitation:
    """Show the address in the terminal, with its QR code."""
    code = segno.make_qr(address)
    print(f"Open to the class at {address}" + "".join(f", or {other}" for other in others))
    code.terminal(compact=sys.stdout.encoding.lower() == "utf-8")
    sys.stdout.flush()
    return Invitation(address, code.svg_data_uri(scale=10, light="white", omitsize=True))
