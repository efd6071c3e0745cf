"""Drives an installed Firefox by WebDriver BiDi. Playwright needs a patched build of its own."""

import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.browser.driver import PATIENCE

ARROW_RIGHT = "\ue014"


def firefox_path():
    return shutil.which("firefox-esr") or shutil.which("firefox")


@contextmanager
def running_firefox(profile):
    line = [firefox_path(), "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(line, stderr=subprocess.STDOUT, stdout=subprocess.PIPE) as process:
        try:
            found = (re.search(rb"BiDi listening on (\S+)", each) for each in process.stdout)
            address = next(filter(None, found))[1].decode()
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


class Firefox:
    def __init__(self, socket):
        self._socket, self.errors = socket, []
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._tab = self._ask("browsingContext.create", type="tab")["context"]
        size = {"width": 1280, "height": 720}
        self._ask("browsingContext.setViewport", context=self._tab, viewport=size)

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": 0, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(PATIENCE / 1000)))["type"] == "event":
            if answer["params"]["level"] == "error":
                self.errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, address):
        self._ask("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def evaluate(self, expression):
        target, code = {"context": self._tab}, f"JSON.stringify(({expression}) ?? null)"
        answer = self._ask("script.evaluate", expression=code, target=target, awaitPromise=False)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def wait_for(self, expression):
        end = time.monotonic() + PATIENCE / 1000
        while not self.evaluate(expression):
            assert time.monotonic() < end and not self.errors, (expression, self.errors)
            time.sleep(0.05)

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._ask("input.performActions", context=self._tab, actions=[source])

    def press(self, key):
        self._act("key", [{"type": "keyDown", "value": key}, {"type": "keyUp", "value": key}])

    def drag(self, selector, start, end):
        """Along an element, between two fractions of its width."""
        box = self.evaluate(f"document.querySelector('{selector}').getBoundingClientRect()")
        y = round(box["y"] + box["height"] / 2)
        first, last = (
            {"type": "pointerMove", "x": round(box["x"] + along * box["width"]), "y": y}
            for along in (start, end)
        )
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._act("pointer", [first, down, last | {"duration": 100}, up])
