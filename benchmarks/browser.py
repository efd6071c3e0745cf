"""The app in Chromium: start, slider steps, the panel, pan and zoom, beside a plain Dash app.

    python -m benchmarks.browser [--baseline] [--first-start] [--ratio 2] [NAME | EDGES ...]

NAME is a reference graph or "demo"; EDGES is the size of an invented heavy-tailed graph.
A step is timed from the pointer event's own time stamp to the end of the frame that shows it.
During a drag over the whole chain, "scores/s" counts the frames that show the ranking of a new
level, and "changed/s" those of them in which the ten leading rows read differently.
"""

import argparse
import os
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.inputs import REFERENCE_FOLDER, reference_path
from benchmarks.logs import write_call_log
from benchmarks.timing import print_table
from tests.browser.driver import Tab, launch, serving

STEPS, FRAME, DRAG_SECONDS = 60, 1 / 60, 4
PICTURE = "#level-map[data-level]"

# A message posted from an animation frame arrives once that frame has been painted.
STOPWATCH = """() => {
  window.afterPaint = () => new Promise((done) => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => done(performance.now());
    channel.port2.postMessage(0);
  }));
  window.until = async (test) => { while (!test()) await afterPaint(); return performance.now(); };
  for (const type of ["pointermove", "pointerup", "wheel", "input", "keydown", "change"]) {
    addEventListener(type, (event) => {
      const follows = event.target.type === "range" && !type.startsWith("pointer");
      if (!follows) window.lastEvent = event.timeStamp;
    }, true);
  }
  new MutationObserver(() => (window.lastChange = afterPaint()))
    .observe(document.body, { attributeFilter: ["data-settled"] });
}"""
# Cytoscape draws in its own animation frame; a step counts as shown only after that.
WATCH_STEPS = """() => {
  window.steps = [];
  const renderer = document.getElementById("graph")._cyreg.cy.renderer();
  document.getElementById("level-slider").addEventListener("input", () => {
    const began = lastEvent;
    window.shown = afterPaint().then(async (end) => {
      while (renderer.requestedFrame) end = await afterPaint();
      steps.push(end - began);
    });
  });
}"""
WATCH_SCORES = """() => {
  window.scores = [];
  const text = (selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent);
  const tick = () => {
    const [level] = text("#scored");
    const leaders = () => text("#ranking tr:nth-child(-n + 10)").join();
    if (level !== scores.at(-1)?.[0]) scores.push([level, leaders()]);
    window.ticker = requestAnimationFrame(tick);
  };
  tick();
}"""
WATCH_FRAMES = """() => {
  window.frameTimes = [];
  let last;
  const tick = (now) => {
    if (last) frameTimes.push(now - last);
    last = now;
    window.ticker = requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
}"""


def await_picture(tab: Tab) -> None:
    """Checked with every frame; waiting for a selector would look only twice a second."""
    tab.page.wait_for_function(
        f"() => document.querySelector('{PICTURE}') !== null", timeout=600_000
    )


def until_settled(tab: Tab) -> float:
    """Milliseconds from the last input event until picture and panel are current."""
    return tab.settle().page.evaluate("async () => await lastChange - lastEvent")


def slider_steps(tab: Tab) -> list[float]:
    page = tab.page
    page.evaluate(WATCH_STEPS)
    there = np.unique(np.linspace(1, tab.last_level, STEPS // 2).round())
    points = [tab.slider_point(level) for level in np.append(there[1:], there[-2::-1])]
    page.mouse.move(*points[-1])
    page.mouse.down()
    for step, pause in enumerate(np.random.default_rng(0).uniform(0, FRAME, STEPS)):
        time.sleep(pause)  # a hand is not in step with the screen's refresh
        page.mouse.move(*points[step % len(points)])
        page.evaluate("window.shown")
    page.mouse.up()
    tab.settle()
    return page.evaluate("steps")


def scores_in_a_drag(tab: Tab) -> tuple[float, float]:
    """Per second: the rankings shown, and the changes among their ten leading rows."""
    page = tab.page
    (left, y), (right, _) = tab.slider_point(1), tab.slider_point(tab.last_level)
    page.mouse.move(left, y)
    page.mouse.down()
    page.evaluate(WATCH_SCORES)
    began = time.perf_counter()
    while (seconds := time.perf_counter() - began) < DRAG_SECONDS:
        page.mouse.move(left + (right - left) * seconds / DRAG_SECONDS, y)
    shown = page.evaluate("() => (cancelAnimationFrame(ticker), scores)")
    page.mouse.up()
    tab.settle()
    changes = sum(before[1] != after[1] for before, after in pairwise(shown))
    return (len(shown) - 1) / seconds, changes / seconds


def free_point(tab: Tab) -> tuple[int, int]:
    """A point of the picture where a press pans, since it is on no vertex."""
    for y in range(120, 420, 9):
        with tab.page.expect_response("**/hover") as answer:
            tab.page.mouse.move(20, y)
        if not (answer.value.json()["hover"] or {}).get("draggable"):
            return 20, y
    raise RuntimeError("The picture has no free point.")


def pan_and_zoom(tab: Tab) -> tuple[float, float]:
    """The median frame while the picture moves, and the longest wait for it to be sharp again."""
    page, frames, waits = tab.page, [], []
    page.mouse.move(440, 320)
    for gesture in ("zoom", "pan"):
        page.evaluate(WATCH_FRAMES)
        if gesture == "pan":
            page.mouse.move(*(start := free_point(tab)))
            page.mouse.down()
        for step in range(25):
            if gesture == "zoom":
                page.mouse.wheel(0, -15)
            else:
                page.mouse.move(start[0] + 6 * step, start[1] + 2 * step)
        frames += page.evaluate("() => (cancelAnimationFrame(ticker), frameTimes)")
        if gesture == "pan":
            page.mouse.up()
        waits.append(until_settled(tab))
    return float(np.median(frames)), max(waits)


def measure(browser: Browser, name: str, files: list[Path], ratio: int) -> dict[str, object]:
    began = time.perf_counter()
    with serving(*files) as app:
        tab = Tab(browser, app.address, ratio=ratio)
        await_picture(tab)
        first_picture = time.perf_counter() - began
        tab.await_layout().page.evaluate(STOPWATCH)
        count, panel = tab.last_level, []
        rankings, changes = scores_in_a_drag(tab)  # first, while no level is cached
        for along in (0.25, 0.5, 1):
            tab.page.mouse.click(*tab.slider_point(1 + round(along * (count - 1))))
            panel.append(until_settled(tab))
        steps = slider_steps(tab.drag_to(1))
        frame, sharp = pan_and_zoom(tab)
        assert not tab.complaints, tab.complaints
        tab.context.close()
    return {
        "graph": name,
        "levels": count,
        "first picture s": first_picture,
        "step ms": np.median(steps),
        "p95 ms": np.quantile(steps, 0.95),
        "scores/s": rankings,
        "changed/s": changes,
        "worst panel ms": max(panel),
        "pan frame ms": frame,
        "sharp ms": sharp,
    }


def first_start(browser: Browser) -> str:
    with tempfile.TemporaryDirectory() as empty:
        began = time.perf_counter()
        folders = dict.fromkeys(["NUMBA_CACHE_DIR", "DENSITY_EXPLORER_HOME"], empty)
        with serving(env=os.environ | folders) as app:
            tab, marks = Tab(browser, app.address), []
            for sign in ("#progress:has-text('Compiling')", PICTURE, "#ranking"):
                await_picture(tab) if sign == PICTURE else tab.page.wait_for_selector(sign)
                marks.append(time.perf_counter() - began)
            tab.context.close()
    return "first start: says so at {:.1f} s, picture at {:.1f} s, scores at {:.1f} s".format(
        *marks
    )


def baseline_step(browser: Browser, path: Path) -> float:
    with serving(path, command=[sys.executable, "-m", "benchmarks.baseline_app"]) as app:
        tab = Tab(browser, app.address)
        page = tab.page
        lit = "document.getElementById('graph')?._cyreg?.cy.nodes('.highlighted').length"
        page.wait_for_function(lit)
        page.evaluate(STOPWATCH)
        page.wait_for_timeout(10_000)  # it echoes the elements once after they arrive
        thumb, steps = page.get_by_role("slider").bounding_box(), []
        page.mouse.move(thumb["x"] + 5, thumb["y"] + 5)
        page.mouse.down()
        for step in range(1, 4):
            before = page.evaluate(lit)
            page.mouse.move(thumb["x"] + 100 * step, thumb["y"] + 5)
            shown = (
                f"async () => (await until(() => {lit} > {before}), await afterPaint()) - lastEvent"
            )
            steps.append(page.evaluate(shown))
        tab.context.close()
    return float(np.median(steps))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs="*")
    parser.add_argument("--baseline", action="store_true", help="time plain Dash on ego-facebook")
    parser.add_argument("--first-start", action="store_true", help="time it with no kernel cached")
    parser.add_argument("--ratio", type=int, default=1, help="device pixels per CSS pixel")
    given = parser.parse_args()
    by_size = sorted(REFERENCE_FOLDER.glob("*.txt.gz"), key=lambda path: path.stat().st_size)
    names = given.graphs or ["demo", *(path.name.removesuffix(".txt.gz") for path in by_size)]
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser, rows = launch(playwright), {}
        for name in names:
            files = [] if name == "demo" else [reference_path(name)]
            if name.isdigit():
                files = [write_call_log(Path(folder), int(name))]
            rows[name] = measure(browser, name, files, given.ratio)
        print_table(list(rows.values()))
        if given.first_start:
            print(first_start(browser))
        if given.baseline:
            plain = baseline_step(browser, reference_path("ego-facebook"))
            ours = float(rows["ego-facebook"]["step ms"])
            print(
                f"plain Dash on ego-facebook: {plain:.0f} ms a step, {plain / ours:.0f} times ours"
            )


if __name__ == "__main__":
    main()
