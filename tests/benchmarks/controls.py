"""Every control of every lesson, in Chromium: python -m tests.benchmarks.controls [LINK ...]

A time runs from the input event until the first frame with the result or a progress bar. Each
control is worked up to four times, from the lesson as it opens and from a heavy state of it. A step
only moves through finished work; any other control counts as a refit.
"""

import sys
import time
from collections import defaultdict

import numpy as np
from playwright.sync_api import sync_playwright

from iforest_lab.lessons import CURRICULUM
from tests.benchmarks.stopwatch import open_tab
from tests.browser.driver import launch, serving

HEAVY = [
    "lesson=cuts&data=faithful&tree=450",
    "lesson=forest&trees=380",
    "lesson=algorithm&data=faithful&psi=32&trees=5&step=300",
    "lesson=score&n=512",
    "lesson=distance&n=8192",
    "lesson=settings&dial=psi&psi=1024",
    "lesson=noise&noise=256&columns=kurtosis",
    "lesson=pitfalls&picks=xxxxxxxxxxx",
    "lesson=explain&trees=2000&tab=columns",
]
STEPS = {
    "start": "choose advance",
    "cuts": "pick_outlier pick_middle point cut_once step_back new_tree tool",
    "algorithm": "advance jump begin step point",
    "score": "depth go_to",
    "distance": "new_tree",
    "benchmark": "show",
    "family": "replay new_tree follow x y method",
    "streams": "advance step",
    "explain": "by score choose tab set data-change",
}
# Controls that send the same action count as one.
CONTROLS = """(lab) => [...new Set([...lab.querySelectorAll(":is(.stage, .tries) *")]
    .filter((e) => e.offsetParent && !/download|play$|cancel/.test(e.dataset.action))
    .map(({ dataset: { action, set, change } }) =>
        action ? `[data-action=${action}]` : set ? `[data-set=${set}]` : change && "[data-change]")
    .filter(Boolean))]"""
# Gives the milliseconds until the answer was painted, and whether it came with long work.
WORK = """(lab, [selector, turn]) => new Promise((done) => {
    const able = [...lab.querySelectorAll(`:is(.stage, .tries) ${selector}`)]
        .filter((e) => e.offsetParent && !e.checked && !e.disabled && e.ariaDisabled !== "true")
    const control = able[turn % able.length]
    if (!control) return done(null)
    const start = performance.now()
    if (control.options) control.selectedIndex = (control.selectedIndex + 1) % control.length
    else if (control.type === "text") control.value = turn
    else if (control.max) control.stepUp(+control.value < control.max ? 1 : -1)
    else control.click()
    if (lab.ariaBusy !== "true") {
        for (const kind of ["input", "change"])
            control.dispatchEvent(new Event(kind, { bubbles: true }))
    }
    answered(lab, start, done)
})"""
OPEN = """(lab, key) => new Promise((done) => {
    const start = performance.now()
    dispatchEvent(new CustomEvent("lab-request", { detail: { action: "visit", arguments: [key] } }))
    const painted = (view) => view.has_finished() && (view._render_count || !view.el.offsetWidth)
    const shown = `.stage.${key} [data-plot] > *, .stage.${key}:not(:has([data-plot]))`
    const drawn = () => lab.querySelector(shown)
        && [...(window.Bokeh?.index.all_views() ?? [])].every((view) => !view.canvas_view || painted(view))
    const finish = () => done(performance.now() - start)
    const look = () => drawn() ? setTimeout(finish) : requestAnimationFrame(look)
    look()
})"""
ANSWERED = """window.answered = (lab, start, done) => new MutationObserver((_, observer) => {
    if (lab.ariaBusy === "true") return
    observer.disconnect()
    const working = lab.dataset.working === "true"
    requestAnimationFrame(() => setTimeout(() => done([performance.now() - start, working])))
}).observe(lab, { attributes: true })"""


def work_all(tab, link):
    """For each kind of control, each one's times."""
    lab, times = tab.page.locator(".lab"), {"step": {}, "refit": {}}
    tab.page.evaluate(ANSWERED + "; null")
    for selector in lab.evaluate(CONTROLS):
        turns = []
        for turn in range(1 if "try_" in selector else 4):
            time.sleep(0.05)
            turns += filter(None, [lab.evaluate(WORK, [selector, turn])])
            tab.ask("cancel") if turns and turns[-1][1] else tab.stop()
        if turns:
            name = selector.split("=")[-1].strip("[]")
            kind = "step" if name in STEPS.get(link.split("&")[0][7:], "").split() else "refit"
            times[kind][name] = [painted for painted, _ in turns]
        tab.ask("open", f"?{link}").finished()
    return times


def main(links):
    with serving() as address, sync_playwright() as playwright:
        browser, rows = launch(playwright), defaultdict(lambda: {"step": {}, "refit": {}})
        tab = open_tab(browser, address, "lesson=score")
        opening = {}
        time.sleep(8)  # as long as it takes to read a page; meanwhile the server loads the lessons
        for key in CURRICULUM.keys:
            opening[key] = tab.finished().page.locator(".lab").evaluate(OPEN, key)
            if key == "cuts":  # so that `score` too is opened for the first time
                tab.page.close()
                tab = open_tab(browser, address, "lesson=cuts")
        for link in links:
            tab.page.close()
            tab = open_tab(browser, address, link)
            for kind, found in work_all(tab, link).items():
                for name, times in found.items():
                    rows[link.split("&")[0][7:]][kind].setdefault(name, []).extend(times)

    print("| Lesson | Opens | Steps, p95 | Refits, p95 | Slowest |\n|---|---|---|---|---|")
    for key, kinds in rows.items():
        p95 = [
            f"{np.percentile(np.concatenate([*k.values()]), 95):.0f}" if k else ""
            for k in kinds.values()
        ]
        worst = max((max(t), name) for kind in kinds.values() for name, t in kind.items())
        print(f"| `{key}` | {opening[key]:.0f} | {' | '.join(p95)} | {worst[1]}, {worst[0]:.0f} |")
        for kind, found in kinds.items():
            print(kind, {n: round(np.median(t)) for n, t in found.items()}, file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1:] or [*(f"lesson={key}" for key in CURRICULUM.keys), *HEAVY])
