"""A lecturer and some phones."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

from tests.classroom import classroom

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("room")]

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True}
LOADING = 60_000  # ms for a whole lab, as the driver allows


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    log = tmp_path_factory.mktemp("room") / "errors.txt"
    with log.open("w") as errors, classroom(stderr=errors) as room:
        yield room
    assert "Traceback" not in log.read_text()


@pytest.fixture
def lecturer(new_tab, room):
    def lecturer(query):
        tab = new_tab(room.address, permissions=["clipboard-read", "clipboard-write"])
        tab.page.goto(f"{room.own_link}&mode=present&{query}")
        return tab.finished()

    return lecturer


@pytest.fixture
def phone(new_tab, room):
    def phone(query="", **options):
        page = new_tab(room.address, **PHONE, **options).page
        page.goto(room.address + query)
        return page

    return phone


def click(tab):
    tab.page.keyboard.press("PageDown")
    tab.ready()


def test_a_vote_is_counted_changed_and_shown(lecturer, phone):
    tab = lecturer("lesson=score")
    ann, bo = phone(), phone("?lang=fa")
    expect(bo.get_by_text("یکی را برگزینید")).to_be_visible()
    for page, option in (ann, 0), (bo, 1), (ann, 1):
        page.locator("[data-send]").nth(option).tap()
        expect(page.locator("[data-send]").nth(option)).to_have_attribute("aria-pressed", "true")
    ann.reload()
    expect(ann.get_by_text("Your vote is counted")).to_be_visible()
    expect(tab.button("2 answers")).to_be_visible()
    assert Axe().run(ann).violations_count == 0

    click(tab)
    tab.page.reload()
    expect(tab.ready().page.locator(".share b")).to_have_text(["0", "2", "0"])
    expect(ann.get_by_text("Voting has closed")).to_be_visible()
    assert tab.overflowing() == []
    click(tab)
    expect(tab.page.get_by_text("The answer:")).to_be_visible()
    expect(ann.locator(".is-right")).to_be_visible()
    assert ann.evaluate("localStorage.length + sessionStorage.length") == 0


def test_a_vote_made_without_a_connection_arrives_later(lecturer, new_tab, room):
    tab, page = lecturer("lesson=pitfalls"), new_tab(room.address, **PHONE).page
    sockets = []

    def lose_the_first_vote(socket):
        server = socket.connect_to_server()
        sockets.append(socket)
        is_dead = len(sockets) == 1
        socket.on_message(lambda m: (is_dead and json.loads(m)[0] == "vote") or server.send(m))

    page.route_web_socket("**/room/phone", lose_the_first_vote)
    page.goto(room.address)
    page.locator("[data-send]").first.tap()
    expect(page.get_by_text("Your vote is counted")).to_be_visible()
    expect(tab.button("1 answer")).to_be_visible()
    assert len(sockets) > 1


def test_phones_cut_their_trees_and_the_projector_gathers_them(lecturer, phone):
    tab, ann = lecturer("lesson=forest&data=blob"), phone()
    expect(tab.page.get_by_text("1 device")).to_be_visible()
    click(tab)
    expect(ann.get_by_text("You have tree 1")).to_be_visible()
    late = phone()
    expect(late.get_by_text("You have tree 2")).to_be_visible()
    for page in ann, late:
        button, presses = page.get_by_role("button", name="Cut once"), 1
        while button.get_attribute("aria-disabled") == "false":
            button.press("Enter")
            presses += 1
            expect(button).to_have_attribute("data-send", f'["cut", {presses}]')
    expect(tab.page.get_by_text("Trees finished: 2 of 2")).to_be_visible()
    means = tab.page.locator(".said b").all_inner_texts()
    assert tab.overflowing() == []
    click(tab)
    expect(tab.page.locator("tbody td:nth-child(3)")).to_have_text(means)


def test_a_phone_follows_wanders_off_and_returns(lecturer, phone):
    tab, ann = lecturer("lesson=forest&data=blob&trees=7"), phone()
    ann.get_by_role("button", name="Follow with the pictures").tap()
    lab = ann.frame_locator("iframe")
    expect(lab.locator(".counter")).to_have_text("7 trees", timeout=LOADING)
    tab.press("Grow to 10")
    expect(lab.locator(".counter")).to_have_text("10 trees")

    lab.get_by_role("button", name="Grow to 100").tap()
    tab.ask("set", "trees", "20")
    expect(ann.locator(".told")).to_contain_text("20")
    expect(lab.locator(".counter")).to_have_text("100 trees")
    ann.get_by_role("button", name="Return to the lecturer").tap()
    expect(lab.locator(".counter")).to_have_text("20 trees")

    tab.ask("visit", "cuts")
    expect(ann.get_by_text("Choose one")).to_be_visible()
    click(tab)
    expect(lab.locator(".stage.cuts")).to_be_visible()
    ann.reload()
    expect(lab.locator(".stage.cuts")).to_be_visible(timeout=LOADING)


def test_the_secret_is_in_nothing_that_the_class_sees(lecturer, new_tab, room):
    tab, page, received = lecturer("lesson=cuts"), new_tab(room.address).page, []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda m: received.append(m)))
    page.goto(room.address)
    expect(page.get_by_text("Choose one")).to_be_visible()
    tab.press("Copy link", "Join")
    expect(tab.page.locator("#invitation b")).to_have_text(room.address)
    copied = tab.page.evaluate("navigator.clipboard.readText()")
    seen = copied, tab.link(), tab.page.locator(".lab").inner_html(), page.content(), *received
    assert received
    assert not any(room.own_link.partition("key=")[2] in text for text in seen)

    student = new_tab(room.address)
    student.page.goto(copied)
    student.ready().ask("visit", "noise").ask("room_deal", True)
    page.reload()
    expect(page.get_by_role("heading", name="Cut by cut")).to_be_visible()


def test_the_room_refuses_other_names_other_sites_and_old_links(room):
    opener, port = build_opener(ProxyHandler({})), urlsplit(room.address).port
    requests = [
        Request(address, headers={"Host": f"elsewhere.example:{port}"})
        for address in (room.address, f"{room.address}room", room.own_link)
    ]
    for request in *requests, f"{room.address}lecturer?key=%C3%A9", f"{room.address}lecturer":
        with pytest.raises(HTTPError, match="403"):
            opener.open(request)

    async def first_message(path, *messages, **headers):
        url = room.address.replace("http", "ws") + path
        socket = await websocket_connect(HTTPRequest(url, headers=headers))
        for message in messages:
            await socket.write_message(message)
        return await socket.read_message()

    async def try_sockets():
        for headers in {"Host": "elsewhere.example"}, {"Origin": "http://elsewhere.example"}:
            with pytest.raises(HTTPClientError, match="403"):
                await first_message("room/phone", **headers)
        assert await first_message("room/projector") is None
        for message in "{", '["advance", 1]', '["vote", "cuts", "a"]', '["hello", "Ann"]':
            assert await first_message("room/phone", message) is None

    with ThreadPoolExecutor() as thread:  # Playwright may have this thread's event loop.
        thread.submit(asyncio.run, try_sockets()).result()


def test_a_show_of_hands(tab):
    tab.open("lesson=cuts&ask=1&mode=present").press("Show of hands")
    for field, count in zip(tab.page.get_by_role("textbox").all(), ("4", "11", "5"), strict=True):
        field.fill(count)
    expect(tab.page.locator(".share b")).to_have_text(["4", "11", "0"])
    click(tab)
    expect(tab.page.get_by_role("button", name="of 20")).to_be_visible()
    expect(tab.page.get_by_text("The answer:")).to_be_visible()
