"""A session driven by the page's own commands, without a browser."""

import io
from pathlib import Path

from explorer.app.page import build_page  # noqa: F401 - registers the commands and parts
from explorer.app.registry import PARTS
from explorer.app.replies import Request, answer
from explorer.app.session import Session
from explorer.app.uploads import Uploads


class Page:
    def __init__(self, store, folder):
        self.session = Session(store, Uploads(folder))

    @property
    def view(self):
        return self.session.view

    @property
    def state(self):
        return self.session.state

    def attempt(self, name, **arguments):
        """The reply once any job has ended."""
        reply = answer(self.session, Request(name, arguments, None, None))
        notice = reply["notice"]
        while reply["job"] and not reply["error"]:
            reply = answer(self.session, Request("refresh", {}, None, None))
        return reply | {"notice": notice or reply["notice"]}

    def run(self, name, **arguments):
        reply = self.attempt(name, **arguments)
        assert not reply["error"]
        return reply

    def part(self, name):
        return PARTS[name].render(self.session)

    def open_demo(self, name):
        demo = next(case for case in self.session.store.demos if case.source.name.startswith(name))
        return self.run("open_case", identity=demo.source.identity)

    def drop(self, *paths, role="network"):
        """Files or folders."""
        uploads, keys = self.session.uploads, []
        for path in paths:
            for file in filter(Path.is_file, [path, *path.rglob("*")]):
                content = file.read_bytes()
                keys.append(uploads.begin(file.relative_to(path.parent).as_posix(), len(content)))
                uploads.append(keys[-1], io.BytesIO(content), len(content))
        return self.run("open_uploads", keys=keys, role=role)

    def id_of(self, name):
        return self.view.records.ids[self.view.matcher.match([name]).vertices[0]]
