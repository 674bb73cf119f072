"""How quickly the lessons of "In practice" answer: python -m tests.benchmarks.practice

A time runs from the input event until the first frame that shows a result or progress.
"""

from functools import partial

from playwright.sync_api import sync_playwright

from tests.benchmarks.browser import open_tab, report
from tests.browser.driver import launch, serving

TARGET_MS = 300
ANSWERED = "lesson=pitfalls&picks=xxxxxxxxxxx"
# A link, the role and name of a control, and the keys to press on it.
CASES = {
    "n, 32 to 16,384": ("lesson=distance&n=32", "slider", "Points", ["ArrowUp"] * 9),
    "New tree, n = 16,384": ("lesson=distance&n=16384", "button", "New tree", ["Enter"] * 5),
    "Another seed, Shuttle": ("lesson=benchmark&data=shuttle", "button", "Another", ["Enter"] * 5),
    "Trees": ("lesson=settings&trees=1", "slider", "Trees", ["ArrowUp"] * 8),
    "Another seed, ψ = 2,048": (
        "lesson=settings&dial=psi&psi=2048&data=ionosphere",
        "button",
        "Another",
        ["Enter"] * 5,
    ),
    "Height limit": ("lesson=settings&dial=height", "slider", "Limit", ["ArrowUp"] * 8),
    "Another seed, 506 noise columns": (
        "lesson=noise&noise=506&columns=kurtosis",
        "button",
        "Another",
        ["Enter"] * 5,
    ),
    "Next belief": (ANSWERED, "button", "Next belief", ["Enter"] * 10),
}


def first_frame(tab, act):
    tab.page.evaluate("watch.first = undefined")
    act()
    tab.page.wait_for_function("watch.first", polling=100)
    tab.finished().page.wait_for_function("performance.now() - watch.end > 250", polling=100)
    return tab.page.evaluate("watch.first - watch.start")


def main():
    with serving() as address, sync_playwright() as playwright:
        browser = launch(playwright)
        print("| Action | Times | Median, ms | p95, ms | Target, ms |\n|---|---|---|---|---|")
        for title, (query, role, name, keys) in CASES.items():
            tab = open_tab(browser, address, query)
            tab.page.get_by_role(role, name=name).focus()
            presses = [partial(tab.page.keyboard.press, key) for key in keys]
            report(title, [first_frame(tab, press) for press in presses], TARGET_MS)
            tab.page.close()


if __name__ == "__main__":
    main()
