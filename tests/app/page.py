"""A session driven by the page's own commands, without a browser."""

import io
from pathlib import Path

from explorer.app.page import build_page  # noqa: F401 - registers the commands and parts
from explorer.app.parts.opening import open_given
from explorer.app.registry import PARTS
from explorer.app.replies import Request, answer
from explorer.app.session import Session
from explorer.app.uploads import Uploads
from explorer.case.demos import demos
from explorer.case.store import CaseStore


def new_server():
    """The store of a program that has just started."""
    return CaseStore(demos())


class Page:
    def __init__(self, store, folder):
        self.session = Session(store, Uploads(folder))

    def open(self, case, *paths):
        """As the command does with a case that it made from `paths`."""
        open_given(self.session, case, paths or case.source.paths)
        return self.run("refresh")

    @property
    def view(self):
        return self.session.view

    @property
    def state(self):
        return self.session.state

    def attempt(self, name, /, **arguments):
        """The reply once any job has ended."""
        reply = answer(self.session, Request(name, arguments, None, None))
        notice = reply["notice"]
        while reply["job"] and not reply["error"]:
            reply = answer(self.session, Request("refresh", {}, None, None))
        return reply | {"notice": notice or reply["notice"]}

    def run(self, name, /, **arguments):
        reply = self.attempt(name, **arguments)
        assert not reply["error"]
        return reply

    def part(self, name):
        return PARTS[name].render(self.session)

    def open_demo(self, name):
        demo = next(case for case in self.session.store.demos if case.name.startswith(name))
        return self.run("open_case", identity=demo.id)

    def drop(self, *paths, role="network", choice="Open"):
        """Files or folders. If there is an offer, `choice` begins the label of what is taken."""
        uploads, keys = self.session.uploads, []
        for path in paths:
            for file in filter(Path.is_file, [path, *path.rglob("*")]):
                content = file.read_bytes()
                keys.append(uploads.begin(file.relative_to(path.parent).as_posix(), len(content)))
                uploads.append(keys[-1], io.BytesIO(content), len(content))
        reply = self.run("open_uploads", keys=keys, role=role)
        return self.choose(choice) if choice and self.session.offer else reply

    @property
    def offered(self):
        return [choice.label for choice in self.session.offer.choices]

    def choose(self, start):
        number = [label.startswith(start) for label in self.offered].index(True)
        return self.run("take_offer", number=number)

    def id_of(self, name):
        return self.view.records.ids[self.view.matcher.match([name]).vertices[0]]
