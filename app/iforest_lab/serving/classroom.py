"""The lab opened to the local network: where to find it, and how much each visitor may use."""

import sys
from urllib.parse import urlencode, urlsplit

import segno
from markupsafe import Markup

from iforest_lab.messages import plain, preferences, say
from iforest_lab.serving import adapters
from iforest_lab.serving.adapters import Kind, OwnAddress
from iforest_lab.tables.limits import Limits
from iforest_lab.ui.invitation import ClassAddress, Invitation

MAX_VISITORS = 150
# A class shares one machine's memory, so its uploads are small.
UPLOAD_LIMITS = Limits(megabytes=2, unpacked_megabytes=10, lines=20_000, cells=200_000)


def own_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest for a class first."""
    return [address.ip for address in adapters.ranked()]


def host_order(hosts: list[str], port: int, invited: str | None) -> list[str]:
    """Each host with its port. The lecturer's choice comes first, and may name another port."""
    names = [invited, *hosts] if invited else hosts
    return list(dict.fromkeys(name if ":" in name else f"{name}:{port}" for name in names))


def invite(address: str, others: list[str]) -> Invitation:
    """Show the address in the terminal, with its QR code. Each carries the lab's language."""
    own = {found.ip: found for found in adapters.ranked()}
    first, *rest = choices = tuple(_class_address(url, own) for url in (address, *others))
    print(plain(say("invitation.open", address=first.url)))
    segno.make_qr(first.url).terminal(compact=sys.stdout.encoding.lower() == "utf-8")
    if doubt := _doubt(_host(address), own):
        print(plain(doubt))
    if rest:
        print(plain(say("invitation.others")), *(choice.label for choice in rest), sep="\n  ")
    sys.stdout.flush()
    return Invitation(choices)


def _class_address(url: str, own: dict[str, OwnAddress]) -> ClassAddress:
    if fields := urlencode(preferences.current().link_fields()):
        url += ("&" if "?" in url else "?") + fields
    host = _host(url)
    code = segno.make_qr(url).svg_data_uri(scale=10, light="white", omitsize=True)
    return ClassAddress(url, code, f"{host} · {own[host].adapter}" if host in own else host)


def _doubt(host: str, own: dict[str, OwnAddress]) -> Markup | None:
    if host not in own:
        is_number = host.replace(".", "").isdecimal()
        return say("invitation.foreign", host=host) if is_number else None
    if all(found.kind >= Kind.VIRTUAL for found in own.values()):
        return say("invitation.doubtful")
    return None


def _host(url: str) -> str:
    return urlsplit(url).hostname or ""
