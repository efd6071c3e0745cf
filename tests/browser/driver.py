"""Starts the real command and a real browser, and does what a user's hands would."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CALLS = ROOT / "demo_data" / "calls.csv"
COMMAND = [sys.executable, "-m", "explorer"]
BROWSERS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "msedge",
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
PATIENCE = 120_000  # milliseconds; the first run compiles the kernels
KEYSTROKE = 60  # milliseconds between keys, as a quick typist has them

# At rest for two frames running, since a resize is noticed only with the next frame.
SETTLED = """async () => {
  for (let frame = 0; frame < 3; frame++) {
    if (document.body.dataset.settled !== "true") return false;
    await new Promise(requestAnimationFrame);
  }
  return document.body.dataset.settled === "true";
}"""


def browser_path():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=browser_path(), args=QUIET)


@contextmanager
def serving(*arguments, command=COMMAND, home=None, **popen):
    """The running app's process, with its printed `address`. It autosaves into a `home` of its own.

    All tabs of one server share their notes, watch lists and dragged vertices.
    """
    line = [*command, *map(str, arguments), "--no-browser"]
    line += [] if "--port" in line else ["--port", "0"]
    popen.setdefault("cwd", ROOT)
    with tempfile.TemporaryDirectory() as empty:
        popen.setdefault("env", os.environ | {"DENSITY_EXPLORER_HOME": str(home or empty)})
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, **popen) as process:
            try:
                process.address = process.stdout.readline().strip()
                assert process.address.startswith("http://"), "the app did not start"
                yield process
            finally:
                process.terminate()


class Tab:
    """Each action waits until the page has come to rest."""

    def __init__(self, browser, address, size=(1280, 720), ratio=1):
        viewport = {"width": size[0], "height": size[1]}
        self.context = browser.new_context(viewport=viewport, device_scale_factor=ratio)
        self.page = page = self.context.new_page()
        self.complaints, self.requests = [], []
        page.set_default_timeout(PATIENCE)
        page.on(
            "console", lambda m: m.type in ("error", "warning") and self.complaints.append(m.text)
        )
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(address)

    def settle(self):
        while not self.page.evaluate(SETTLED):
            self.page.wait_for_selector("body[data-settled=true]", state="attached")
        return self

    def await_layout(self):
        """A large network shows a draft first."""
        self.page.wait_for_selector("#stage[data-draft=false]")
        return self.settle()

    def reload(self):
        self.page.reload()
        return self.settle()

    def delay_replies(self, milliseconds):
        """From now on, as with a busy server, each reply is out of date when it arrives."""
        self.page.evaluate(
            """(delay) => {
              const fetch = window.fetch;
              window.fetch = (...request) =>
                fetch(...request).then((it) => new Promise((go) => setTimeout(go, delay, it)));
            }""",
            milliseconds,
        )
        return self

    def click(self, selector, **options):
        self.page.locator(selector).first.click(timeout=10_000, **options)
        return self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.settle()

    def type(self, selector, text, then="Enter"):
        """Replace a field's text key by key."""
        self.page.click(selector, timeout=10_000)
        self.page.keyboard.press("Control+a")
        self.page.keyboard.type(text, delay=KEYSTROKE) if text else self.press("Delete")
        return self.press(then) if then else self.settle()

    def choose(self, selector, label):
        """Open a drop-down list, and walk to the entry that begins with `label`."""
        labels = self.page.locator(f"{selector} option").all_inner_texts()
        place = next(at for at, text in enumerate(labels) if text.startswith(label))
        self.page.click(selector, timeout=10_000)
        return self.press("Home", *["ArrowDown"] * place, "Enter")

    def text(self, selector):
        return self.page.locator(selector).inner_text(timeout=10_000)

    def value(self, selector):
        return self.page.input_value(selector, timeout=10_000)

    def cells(self, selector):
        rows = self.page.locator(f"{selector} tbody tr")
        return rows.evaluate_all("rows => rows.map(r => [...r.cells].map(c => c.innerText.trim()))")

    def ids(self, selector):
        """The vertices that the rows of a table stand for."""
        rows = self.page.locator(f"{selector} tbody tr")
        return rows.evaluate_all("rows => rows.map(r => JSON.parse(r.dataset.arguments).ids[0])")

    @property
    def summary(self):
        return self.text("#level-summary")

    @property
    def last_level(self):
        return int(self.page.get_attribute("#level-slider", "max"))

    @property
    def level(self):
        return int(self.value("#level-slider"))

    @property
    def notice(self):
        return self.text("#notice-text") if self.page.is_visible("#notice") else ""

    def open_panel(self, name):
        return self.click(f"#{name}-tab")

    def open_case(self, name):
        self.page.click("#case-menu summary")
        return self.click(f"#case-menu button:has-text('{name}')")

    def drop(self, *paths):
        self.page.set_input_files("#file-input", paths)
        return self.settle()

    def open_anew(self, *paths):
        """Drop files, and decline any offer to add them to a known case."""
        choice = "#offer button:has-text('Open as a new case')"
        return self.click(choice) if self.drop(*paths).page.is_visible(choice) else self

    def slider_point(self, level):
        track = self.page.locator("#track").bounding_box()
        along = (level - 1) / max(self.last_level - 1, 1)
        return track["x"] + along * track["width"], track["y"] + track["height"] / 2

    def drag_to(self, level, release=True):
        self.page.mouse.move(*self.slider_point(self.level))
        self.page.mouse.down()
        self.page.mouse.move(*self.slider_point(level), steps=4)
        if release:
            self.page.mouse.up()
            self.settle()
        return self

    def go_to(self, bound, text):
        """Reach a level by its "density" or its "size"."""
        if not self.page.is_visible(f"#{bound}-bound"):
            self.click("#bounds-menu summary")
        return self.type(f"#{bound}-bound", text)

    def open_sets(self):
        return self if self.page.is_visible("#method-menu") else self.click("#sets-button")

    def vertices(self):
        """The scene's vertices by id, as Cytoscape draws them."""
        listed = self.page.evaluate(
            """() => document.getElementById("graph")._cyreg.cy.nodes().map((node) => ({
              id: node.data("vertex"), classes: node.classes(), position: node.position(),
              screen: node.renderedPosition(), size: node.renderedWidth(),
              colour: node.data("colour"), label: node.style("label"),
            }))"""
        )
        return {vertex["id"]: vertex for vertex in listed}

    def having(self, mark):
        return {name for name, vertex in self.vertices().items() if mark in vertex["classes"]}

    def places(self):
        """Where the vertices lie in the layout, whatever the zoom."""
        return {name: vertex["position"] for name, vertex in self.vertices().items()}

    def points(self):
        """Where the vertices lie in the window."""
        stage = self.page.locator("#stage").bounding_box()
        return {
            name: (stage["x"] + vertex["screen"]["x"], stage["y"] + vertex["screen"]["y"])
            for name, vertex in self.vertices().items()
        }

    def point_of(self, vertex_id):
        return self.points()[vertex_id]

    def search(self, text):
        """Pick all that match."""
        return self.type("#search", text)

    def choose_look(self, name, label):
        if not self.page.is_visible(f"#{name}-select"):
            self.click("#view-menu summary")
        return self.choose(f"#{name}-select", label)

    def click_vertex(self, vertex_id, shift=False):
        return self.stroke([self.point_of(vertex_id)], shift)

    def stroke(self, points, shift=False):
        """Press at the first point, move through the others, and let go."""
        mouse, keyboard = self.page.mouse, self.page.keyboard
        mouse.move(*points[0])
        if shift:
            keyboard.down("Shift")
        mouse.down()
        self.page.wait_for_timeout(KEYSTROKE)
        for point in points[1:]:
            mouse.move(*point, steps=4)
        mouse.up()
        if shift:
            keyboard.up("Shift")
        return self.settle()

    def wheel(self, point, amount):
        self.page.mouse.move(*point)
        with self.page.expect_request("**/frame"):
            self.page.mouse.wheel(0, amount)
        return self.settle()

    def download(self, selector, folder):
        with self.page.expect_download() as download:
            self.page.click(selector, timeout=10_000)
        path = folder / download.value.suggested_filename
        download.value.save_as(path)
        self.settle()
        return path

    def export(self, suffix, folder):
        self.page.click("#export-menu summary")
        entry = f"#export-menu [data-suffix='{suffix}']:not([data-directed])"
        if suffix == ".html":  # with the names that its dialog proposes
            self.click(entry)
            entry = "#report-write"
        return self.download(entry, folder)
