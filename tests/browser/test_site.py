"""The static site, served under a sub-path by a plain file server."""

import gzip
import json
import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from markupsafe import Markup
from playwright.sync_api import expect

from iforest_lab.cli import main
from iforest_lab.homework.pages import Lab
from iforest_lab.lessons import CURRICULUM
from iforest_lab.messages import plain, preferences, say
from iforest_lab.site import build, parts
from iforest_lab.ui.shell import Shell
from tests.browser.driver import Tab, hosting
from tests.browser.pictures import frames, save_picture, unpainted
from tests.browser.test_explain import download, upload
from tests.browser.test_install import PROJECT
from tests.browser.test_other_browsers import (
    Window,
    firefox,
    webkit,
    without_shutdown_request,  # noqa: F401
)
from tests.browser.test_tours import lead_with_notes
from tests.compatibility.test_links import SAMPLES
from tests.compatibility.test_tours import SAMPLES as TOUR_SAMPLES
from tests.iforest_lab.files import workbook
from tests.iforest_lab.visits import html, settle, start, status, visit

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]  # so that it is built once

TIMED = "benchmark", "settings"  # the lessons that open with a time on the page


def require(program):
    if not (path := shutil.which(program)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this test needs {program}")
    return path


@pytest.fixture(scope="module")
def folder(browser, tmp_path_factory):
    require("npm")
    folder = tmp_path_factory.mktemp("host") / "course" / "lab"
    assert main(["site", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def site(folder):
    with hosting(folder.parents[1]) as address:
        yield f"{address}course/lab/"


def without_python(tab, query):
    """Open a link while Python's download is held up. Gives the function that lets it go on."""
    held = []
    tab.page.route("**/python/*.wasm.pack", lambda route: held.append(route))
    with tab.page.expect_request("**/python/*.wasm.pack"):
        tab.page.goto(tab.address + query)

    def release():
        tab.page.evaluate("0")  # A route is handed over only during a call.
        held.pop().continue_()
        tab.ready()

    return release


def shown(tab, key):
    """The text, the plots' data and where everything is, once the lesson has been painted."""
    expect(tab.page.locator(f".stage.{key}")).to_be_visible()
    tab.page.evaluate("site.page.plots.updated.then(() => document.fonts.ready).then(() => {})")
    boxes = "(parts) => parts.map((part) => part.getBoundingClientRect().toJSON())"
    return *tab.picture(), tab.page.locator(".stage, .status, [data-plot]").evaluate_all(boxes)


def has_marks(tab):
    plots = tab.picture()[1].values()
    return any(layer.get("x") or layer.get("image") for plot in plots for layer in plot)


def kept(tab):
    """Wait until the page's build can be used offline."""
    script = """async () => (await caches.keys()).includes(
        name = `iforest-lab ${new URL(".", location)} ${site.folder}`)
        && Boolean(await caches.match(".", { cacheName: name }))
        && (await navigator.serviceWorker.getRegistration())?.scope === new URL(".", location).href
        && Boolean(await navigator.serviceWorker.ready)"""
    until(tab, script)


def until(tab, script):
    """Playwright's own waiting takes a promise for a yes."""
    tab.page.evaluate(
        f"async () => {{ while (!await ({script})()) await new Promise(requestAnimationFrame) }}"
    )


def test_it_is_at_most_12_mb_from_a_host_that_compresses_nothing(folder):
    assert sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) <= 12e6


@pytest.mark.parametrize("key", sorted({*CURRICULUM.keys} - {*TIMED, "noise"}))  # with no downloads
def test_the_browser_s_python_writes_each_opening_as_the_server_does(folder, key):
    (file,) = folder.glob(f"*/openings/{key}.pack")
    book = json.loads(gzip.decompress(file.read_bytes()))
    lines = [book["pieces"][line] for line in book["answers"]["fa-dark-study"]["html"]]
    lab = settle(start({"lesson": key, "lang": "fa", "theme": "dark"}))
    assert lines == Shell(lab).draw()["html"][0].split("\n")


def test_each_lesson_opens_before_python_just_as_python_then_draws_it(new_tab, site):
    tab = new_tab(site)
    release = without_python(tab, "?lesson=start")
    before = {}
    for key in CURRICULUM.keys:
        before[key] = shown(tab.ask("visit", key, wait=False), key)
    tab.page.locator("canvas").evaluate_all("(all) => (window.canvases = all)")
    release()
    assert tab.page.evaluate("canvases.length && canvases.every((it) => it.isConnected)")

    for key in reversed(CURRICULUM.keys):
        text, plots, boxes = shown(tab.ask("visit", key), key)
        assert boxes == before[key][2], key
        if key in TIMED:
            assert "… ms" in before[key][0]
            text, plots, _ = shown(tab.finished(), key)
            assert re.sub(r"[\d.,]+ ms", "… ms", text) == re.sub(
                r"[\d.,]+ ms", "… ms", before[key][0]
            )
            assert "… ms" not in text
            plots = {
                name: before[key][1][name] if name == "side" else it for name, it in plots.items()
            }
        else:
            assert text == before[key][0], key
        assert plots == before[key][1], key


@pytest.mark.parametrize(
    "query", ["?lesson=family&lang=fa&theme=dark", "?mode=present&lesson=cuts"]
)
def test_a_press_before_python_is_acknowledged_and_then_carried_out(new_tab, site, query):
    tab, expected = new_tab(site), visit(f"{query}&ask=1")
    release = without_python(tab, query)
    expect(tab.page.locator("canvas:visible").first).to_be_visible()
    assert tab.page.locator(".lab").get_attribute("data-link").count("ask=1") == 1
    guess = tab.page.locator('[data-action="predict"]').first
    guess.click()
    expect(guess).to_have_attribute("data-pending", "")
    expect(tab.page.locator(".toast")).not_to_be_empty()
    release()
    expected.handle("predict", "a")
    expect(tab.finished().status).to_have_text(status(settle(expected)))


@pytest.mark.parametrize(
    ("query", "paper"),
    [
        ("lesson=score&n=64&theme=dark", "rgb(20, 23, 31)"),
        ("lesson=score&ask=0", "rgb(250, 249, 246)"),
        ("lesson=score&theme=purple", "rgb(250, 249, 246)"),
        ("lesson=score&tour=15", "rgb(250, 249, 246)"),
    ],
)
def test_a_link_with_other_settings_has_only_its_title_and_theme(new_tab, site, query, paper):
    tab = new_tab(site)
    without_python(tab, f"?{query}")
    expect(tab.page.get_by_role("progressbar")).to_be_visible()
    expect(tab.page.get_by_role("heading")).to_have_text(plain(say("score.title")))
    expect(tab.page.locator("body")).to_have_css("background-color", paper)
    expect(tab.page.locator(".lab")).to_have_count(0)


def test_start_is_played_right_through_before_python_which_then_catches_up(new_tab, site):
    tab, expected = new_tab(site), visit("?lesson=start")
    release = without_python(tab, "")
    tab.page.locator('[data-action="choose"]').nth(4).click()
    expected.handle("choose", 5)
    tab.page.get_by_label("Language").select_option("ar")
    expected.handle("prefer", "lang", "ar")
    while expected.lesson.scene != "onward":
        expect(tab.status).to_have_text(status(expected))
        tab.page.locator('#onward [data-arguments="[1]"]').click()
        expected.handle("advance", 1)
        while expected.lesson.running:
            expected.handle("tick")
        expect(tab.page.locator(".lab")).to_have_attribute(
            "data-link", re.compile(f"scene={expected.lesson.scene}&asked={expected.lesson.asked}")
        )
        tab.page.wait_for_function("site.page.content.tick === null")
    tab.page.locator("#ways a").first.click()
    expect(tab.page.locator(".cuts canvas").first).to_be_visible()
    release()
    expect(tab.ask("visit", "start").status).to_have_text(status(expected))
    assert "lang=ar&seed=486&pick=5&scene=onward" in tab.link()


def test_after_one_visit_every_link_shows_offline_what_the_server_shows(new_tab, folder):
    with hosting(folder) as address:
        tab = new_tab(address)
        page = tab.page
        page.goto(address)
        kept(tab.ready())
    page.context.set_offline(True)
    tab.open("lesson=score")
    page.evaluate("window.same = true")

    for sample in SAMPLES:
        link = re.sub("&ran=[^&]*", "", sample["link"])  # More sets would only take longer.
        tab.ask("open", link, wait=False)
        expected = visit(link)  # while the browser works
        # The sentence is seldom the last thing to be worked out.
        expect(tab.ready().status).to_have_text(status(expected), timeout=120_000)
        assert "data-plot" not in html(expected) or has_marks(tab) or has_marks(tab.finished())

    tab.ask("open", "?lesson=noise&data=pima").finished()
    expect(tab.status).to_contain_text("is not on this site")
    expect(page.locator('[data-action="download"]')).to_have_count(0)

    tab.ask("visit", "explain").finished()
    sent = []
    page.context.on("request", lambda request: sent.append(request.url))
    upload(tab, "orders.xlsx", workbook())
    expect(tab.status).to_contain_text("amount is 9,480.50", timeout=60_000)
    assert b"5030" in download(tab, "Report")
    assert [url for url in sent if not url.startswith(("blob:", "data:"))] == []
    assert page.evaluate("window.same")
    tab.link()
    page.reload()
    expect(tab.status).to_contain_text("amount is 9,480.50", timeout=120_000)


def test_a_new_build_replaces_the_old_and_leaves_another_site_alone(new_tab, folder, tmp_path):
    host, (old,) = tmp_path / "host", folder.glob(build.BUILDS)
    shutil.copytree(folder, host)
    shutil.copytree(folder, host / "other")
    changed = shutil.copytree(old, tmp_path / "changed")
    with (changed / "lab.js").open("a") as script:
        script.write("\nwindow.isNew = true")
    with hosting(host) as address:
        tab = new_tab(address)
        kept(tab.open())
        other = Tab(tab.page.context.new_page(), f"{address}other/")
        kept(other.open())
        build.publish(changed, host)
        (new,) = host.glob(build.BUILDS)
        newer = Tab(tab.page.context.new_page(), address)
        kept(newer.open())
        assert newer.page.evaluate("window.isNew")
    # The tab that was open all along still has the files of its own build.
    assert tab.page.evaluate("fetch(`${site.folder}/icon.svg`).then((file) => file.ok)")
    tab.page.close()
    newer.page.close()
    until(other, "async () => (await caches.keys()).length === 2")
    assert other.page.evaluate("caches.keys()") == [
        f"iforest-lab {address}other/ {old.name}",
        f"iforest-lab {address} {new.name}",
    ]
    for where, is_new in (other.address, False), (address, True):
        other.page.goto(f"{where}?lesson=forest")
        expect(other.page.locator("canvas:visible").first).to_be_visible()
        assert other.page.evaluate("'isNew' in window") == is_new


def test_a_page_that_the_browser_kept_gives_way_to_the_host_s_new_build(new_tab, site, folder):
    page = new_tab(site, watched=False).page
    outdated = re.sub("lab-[0-9a-f]{12}", "lab-" + "0" * 12, (folder / "index.html").read_text())
    page.route(site, lambda route: route.fulfill(body=outdated, content_type="text/html"), times=1)
    page.goto(site, wait_until="commit")
    expect(page.locator(".stage.start")).to_be_visible()


def test_a_download_that_fails_is_reported(new_tab, site):
    page = new_tab(site, watched=False).page
    page.route("**/python_stdlib.zip.pack", lambda route: route.abort())
    page.goto(f"{site}?lesson=cuts")
    expect(page.get_by_role("alert")).to_contain_text("could not be downloaded")


@contextmanager
def nginx(root, scratch):
    """With the types and the compression that it is installed with."""
    program = require("nginx")
    built = subprocess.run([program, "-V"], capture_output=True, text=True, check=True).stderr
    types = Path(re.search(r"--conf-path=(\S+)", built)[1]).with_name("mime.types")
    temporary = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = "{}:{}".format(*free.getsockname())
    (scratch / "nginx.conf").write_text(f"""
        master_process off; pid nginx.pid; events {{}}
        http {{
            include {types}; default_type application/octet-stream; gzip on; access_log off;
            {"".join(f"{name}_temp_path {name};" for name in temporary)}
            server {{ listen {address}; root {root}; }}
        }}""")
    command = program, "-p", scratch, "-c", "nginx.conf", "-e", "errors.txt"
    subprocess.run(command, check=True)  # It returns once it is listening.
    try:
        yield f"http://{address}"
    finally:
        subprocess.run([*command, "-s", "stop"], check=True)


def test_a_homework_link_works_in_a_frame_under_nginx_on_plain_http(new_tab, folder, tmp_path):
    """A loopback address counts as secure. So the site has a name, and nginx answers for it."""
    link = Lab("http://school.test/course/lab/").url({"lesson": "forest", "seed": 7}, ask=False)
    (folder.parent / "index.html").write_text(f'<iframe src="{link}&mode=embed" height="700">')
    with nginx(folder.parents[1], tmp_path) as server:
        tab = new_tab("http://school.test/", proxy={"server": server})
        tab.page.goto("http://school.test/course/")
        lesson = tab.page.frame_locator("iframe")
        expected = status(visit(link[link.index("?") :]))
        expect(lesson.get_by_role("status")).to_have_text(expected, timeout=120_000)
        expect(lesson.locator("canvas:visible").first).to_be_visible()
        expect(lesson.get_by_role("navigation")).to_have_count(0)
        assert not tab.page.frames[1].evaluate("isSecureContext || 'serviceWorker' in navigator")


@pytest.mark.parametrize(
    ("sandbox", "reason"), [(None, "from_file"), ("allow-scripts", "sandboxed"), ("", "no_scripts")]
)
def test_where_it_cannot_start_it_says_why_in_each_language(browser, site, folder, sandbox, reason):
    with browser.new_page() as page:
        if sandbox is None:
            page.goto((folder / "index.html").as_uri())
        else:
            (folder.parent / "framed.html").write_text(f'<iframe sandbox="{sandbox}" src="lab/">')
            page.goto(f"{site}../framed.html")
        said = page.frames[-1].locator(f"#{reason}")
        expect(said).to_be_visible()
        for lang in preferences.LANGUAGES:
            with preferences.using(preferences.Preferences(lang)):
                words = plain(say(f"lab.{reason}"))
            assert plain(Markup(said.locator(f'[lang="{lang}"]').inner_html())) == words


@pytest.mark.usefixtures("without_shutdown_request")
@pytest.mark.parametrize("engine", [firefox, webkit])
def test_it_starts_in_other_browsers_and_again_without_its_host(folder, engine):
    with engine() as driver:
        with hosting(folder) as address:
            window = Window(driver, f"{address}?lesson=cuts")
            window.until("Boolean(navigator.serviceWorker.controller)")
        driver.execute_script("document.getElementById('lab').remove()")  # WebKit does not wait.
        window = Window(driver, f"{address}?lesson=forest&trees=7")
        assert "After 7 trees" in window.find(".status").text


def test_tours_and_their_notes_need_no_server(new_tab, site):
    tab = new_tab(site)
    tab.page.goto(f"{site}?tour=15&at=middle.2&mode=present")
    lead_with_notes(tab.ready())
    for sample in TOUR_SAMPLES:
        expect(tab.ask("open", sample["link"]).finished().status).to_contain_text(sample["shows"])
    tab.ask("tour", "make", "?lesson=forest&trees=7")
    expect(tab.status).to_contain_text("After 7 trees")


def test_a_show_of_hands_needs_no_server(new_tab, site):
    tab = new_tab(site)
    tab.page.goto(f"{site}?lesson=cuts&mode=present")
    tab.button("Show of hands").click()
    tab.ready().page.get_by_role("textbox").first.fill("12")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator(".share b")).to_have_text(["12", "0", "0"])
    tab.page.keyboard.press("PageDown")
    expect(tab.page.get_by_text("The answer:")).to_be_visible()


def test_pictures_are_saved(new_tab, site):
    tab = new_tab(site)
    tab.page.goto(f"{site}?lesson=cuts&ask=0")
    assert unpainted(save_picture(tab.ready(), "svg"), *frames(save_picture(tab, "png"))) == []
    assert len({frame.tobytes() for frame in frames(save_picture(tab, "gif"))}) == 4


def test_what_is_missing_is_said_plainly(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    assert main(["site", str(tmp_path / "site")]) == 1
    assert "needs npm" in capsys.readouterr().err
    (tmp_path / "notes.txt").touch()
    assert main(["site", str(tmp_path)]) == 1
    assert "holds other files" in capsys.readouterr().err
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]


def test_an_older_node_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(shutil, "which", lambda program: program)
    monkeypatch.setattr(subprocess, "check_output", lambda *_, **__: "v24.11.0\n")
    assert main(["site", str(tmp_path)]) == 1
    assert "needs Node.js 26 or later, and this is Node.js 24.11.0" in capsys.readouterr().err
    assert (PROJECT / ".node-version").read_text() == f"{parts.NODE}\n"
