"""The class's address, on made-up machines. Nothing here opens a connection."""

from itertools import permutations

import ifaddr
import pytest
import segno

from iforest_lab.cli import main
from iforest_lab.messages.preferences import Preferences, using
from iforest_lab.serving import classroom

ROOM = "10.20.0.31"


def unix(name, ip, prefix=24):
    return ifaddr.Adapter(name, name, [ifaddr.IP(ip, prefix, name)])


def windows(description, name, ip, prefix=24):
    guid = "{4D36E972-E325-11CE-BFC1-08002BE10318}"
    return ifaddr.Adapter(guid, description, [ifaddr.IP(ip, prefix, name)])


REAL = [
    *(unix(name, ROOM) for name in ("wlp3s0", "eth0", "enp0s31f6", "en0", "br0")),
    windows("Intel(R) Wi-Fi 6 AX201 160MHz", "Wi-Fi", ROOM),
    windows("Realtek RTL8821CE 802.11ac PCIe Adapter", "WLAN", ROOM),
    windows("Realtek PCIe GbE Family Controller", "イーサネット", ROOM),
    windows("Hyper-V Virtual Ethernet Adapter #2", "vEthernet (External)", ROOM),
]
UNREACHABLE = [
    unix("lo", "127.0.0.1", 8),
    unix("lo0", "127.0.0.1", 8),
    unix("office", "10.8.0.2", 32),
    *(
        unix(name, "192.168.9.1")
        for name in (
            *("docker0", "br-1a2b3c", "veth12ab", "virbr0", "vboxnet0", "vmnet8", "lxdbr0", "tun0"),
            *("utun4", "tap0", "wg0", "ppp0", "tailscale0", "zt5u4y", "cscotun0", "bridge100"),
        )
    ),
    windows("Software Loopback Interface 1", "Loopback Pseudo-Interface 1", "127.0.0.1", 8),
    windows("Some Adapter", "Ethernet 5", "192.168.56.1"),
    *(
        windows(description, name, "192.168.9.1")
        for description, name in [
            ("Hyper-V Virtual Ethernet Adapter", "vEthernet (WSL (Hyper-V firewall))"),
            ("Hyper-V Virtual Ethernet Adapter", "vEthernet (Default Switch)"),
            ("VirtualBox Host-Only Ethernet Adapter", "Ethernet 2"),
            ("VMware Virtual Ethernet Adapter for VMnet8", "VMware Network Adapter VMnet8"),
            ("TAP-Windows Adapter V9", "Local Area Connection"),
            ("Wintun Userspace Tunnel", "OpenVPN Wintun"),
            ("WireGuard Tunnel", "campus"),
            ("Cisco AnyConnect Virtual Miniport Adapter for Windows x64", "Ethernet 3"),
            ("PANGP Virtual Ethernet Adapter Secure", "Ethernet 4"),
            ("Fortinet Virtual Ethernet Adapter (NDIS 6.30)", "Ethernet 6"),
            ("Bluetooth Device (Personal Area Network)", "Bluetooth Network Connection"),
        ]
    ),
]


@pytest.fixture
def machine(monkeypatch):
    return lambda *adapters: monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)


@pytest.mark.parametrize("other", UNREACHABLE, ids=lambda adapter: adapter.ips[0].nice_name)
def test_the_room_s_network_comes_before_a_vpn_or_a_virtual_one(machine, other):
    for real in REAL:
        machine(other, real)
        assert classroom.own_addresses() == [ROOM, other.ips[0].ip], real


def test_wireless_comes_before_a_cable_and_a_hotspot(machine):
    hotspot = "Microsoft Wi-Fi Direct Virtual Adapter #2", "Local Area Connection* 2"
    adapters = REAL[5], unix("eth0", "10.1.1.5"), windows(*hotspot, "192.168.137.1")
    no_use = unix("eth1", "169.254.3.4"), unix("eth2", ("fe80::1", 0, 2))
    for order in permutations(adapters):
        machine(*no_use, *order)
        assert classroom.own_addresses() == [ROOM, "10.1.1.5", "192.168.137.1"]


@pytest.mark.parametrize(("lang", "query"), [("en", ""), ("ar", "?lang=ar"), ("fa", "?lang=fa")])
def test_each_address_and_its_code_carry_the_language(machine, lang, query, capsys):
    machine(REAL[5], unix("tun0", "10.8.0.2"))
    room, vpn = f"http://{ROOM}:5006/", "http://10.8.0.2:5006/"
    with using(Preferences(lang)):
        invitation = classroom.invite(room, [vpn])
    for shown, url in (invitation, room), (invitation.showing(vpn + query), vpn):
        code = segno.make_qr(url + query).svg_data_uri(scale=10, light="white", omitsize=True)
        assert (shown.address, shown.qr_code) == (url + query, code)
    assert invitation.showing("http://example.org/") == invitation
    printed = capsys.readouterr().out
    assert room + query in printed
    assert "10.8.0.2 · tun0" in printed


def test_the_lecturer_s_choice_comes_first_and_once():
    hosts = [ROOM, "10.8.0.2"]
    assert classroom.host_order(hosts, 80, "10.8.0.2") == ["10.8.0.2:80", f"{ROOM}:80"]
    assert classroom.host_order([ROOM], 80, "lab.local:8080") == ["lab.local:8080", f"{ROOM}:80"]


def test_an_address_that_is_unlikely_to_work_is_pointed_out(machine, capsys):
    machine(unix("lo", "127.0.0.1"), unix("docker0", "172.17.0.1"))
    classroom.invite("http://172.17.0.1:5006/", [])
    assert "no network that the room can reach" in capsys.readouterr().out
    classroom.invite("http://192.0.2.7:5006/", [])
    assert "192.0.2.7 is not an address of this machine" in capsys.readouterr().out


def test_invite_needs_a_classroom(capsys):
    assert main(["serve", "--invite", "192.0.2.7"]) == 1
    assert "needs --classroom" in capsys.readouterr().err
