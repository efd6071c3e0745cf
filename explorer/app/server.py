"""The running app: the page and its routes behind a listener."""

import atexit
from typing import Any

from explorer.app.desk import NEW_NETWORK, Desk, Step
from explorer.app.jobs import NO_TAB, Jobs
from explorer.app.listener import LOOPBACK, Listener
from explorer.app.page import build_page
from explorer.app.routes import add_routes
from explorer.viewing.recipe import Recipe
from explorer.viewing.studio import Studio


class Server(Listener):
    def __init__(
        self,
        first: tuple[Recipe, dict[str, Any]] | None = None,
        studio: Studio | None = None,
        host: str = LOOPBACK,
        port: int | None = None,
    ) -> None:
        """Serve `first`, a recipe and the choices to open it with, or else the first demo."""
        super().__init__(host, port)
        self.desk = Desk(self.folder, studio or Studio())
        self._jobs = Jobs(self.desk)
        atexit.register(self.stop)

        first_view = self.add(*first) if first else self.desk.demos[0]
        self._jobs.start(NO_TAB, first_view)
        page = build_page(self.desk, first_view, self.prefix)
        add_routes(page.server, self.desk, self._jobs)
        self.serve(page.server)

    def add(self, recipe: Recipe, choices: dict[str, Any]) -> str:
        return self.desk.add(Step(recipe, NEW_NETWORK | choices, is_listed=True))

    def stop(self) -> None:
        """Call off the work and remove the uploads. The port closes with the process."""
        self._jobs.cancel_all()
        self.remove_uploads()
