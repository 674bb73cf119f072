"""A class votes on loopback: python -m tests.benchmarks.room [PHONES]

150 phones each vote at a random moment within five seconds. They speak the room's protocol without
a browser. The projector is a real one, and a vote's delay runs from its sending to the first frame
in which the projector's count includes it. This fails if a vote is lost or takes over a second.
"""

import asyncio
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import SCREEN, Tab, launch
from tests.classroom import Phone, classroom

PHONES, SECONDS, LIMIT = int(sys.argv[1]) if sys.argv[1:] else 150, 5, 1
_NOTE_COUNTS = """(lab) => {
    window.counts = []
    new MutationObserver(() => {
        const count = parseInt(lab.querySelector("#room-count").textContent) || 0
        requestAnimationFrame(() => counts.push([Date.now() / 1000, count]))
    }).observe(lab, { subtree: true, childList: true, characterData: true })
}"""


async def vote(address):
    """When each vote was sent, and for what."""
    chance, start = random.Random(0), time.time()
    phones = await asyncio.gather(*(Phone().join(address) for _ in range(PHONES)))
    print(f"{PHONES} phones joined at once in {time.time() - start:.2f} s")

    async def student(phone):
        await asyncio.sleep(chance.uniform(0, SECONDS))
        message, sent = chance.choice(phone.buttons), time.time()
        await phone.send(*message)
        return sent, message[-1]

    return await asyncio.gather(*map(student, phones))


def measure(browser, room, lesson):
    page = browser.new_page(viewport=SCREEN)
    page.goto(f"{room.own_link}&lesson={lesson}&mode=present")
    tab = Tab(page, room.address).finished()
    page.locator(".lab").evaluate(_NOTE_COUNTS)
    with ThreadPoolExecutor() as thread:  # Playwright has this thread's event loop.
        votes = sorted(thread.submit(asyncio.run, vote(room.address)).result())
    page.wait_for_function(f"counts.at(-1)?.[1] === {PHONES}")
    counts = page.evaluate("counts")
    delays = [
        next(at for at, count in counts if count >= n) - sent
        for n, (sent, _) in enumerate(votes, 1)
    ]
    tab.ask("advance", 1)
    cast = Counter(option for _, option in votes)
    expect(page.locator(".vote-bar .share b")).to_have_text([str(cast[o]) for o in "abc"])
    median, worst = 1000 * np.percentile(delays, [50, 100])
    print(f"{lesson}: all {len(votes)} counted; median {median:.0f} ms, worst {worst:.0f} ms")
    page.close()
    return max(delays)


def main():
    with classroom() as room, sync_playwright() as playwright:
        browser = launch(playwright)
        worst = max(measure(browser, room, lesson) for lesson in ("cuts", "forest", "pitfalls"))
    sys.exit(f"A vote took more than {LIMIT} s." if worst > LIMIT else 0)


if __name__ == "__main__":
    main()
