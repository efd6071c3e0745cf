"""`density-explorer [FILE ...]`: the app."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from explorer.app.server import Server
from explorer.cli.inputs import case_from
from explorer.errors import InputError
from explorer.progress import Progress


def serve(
    progress: Progress,
    files: Sequence[Path],
    host: str,
    port: int | None,
    no_browser: bool,
    **options: Any,
) -> None:
    if not files and any(options.values()):
        raise InputError("Input options need a file to apply to. Name one, or leave them out.")
    server = Server(host, port)
    session = server.sessions[server.add(case_from(files, options) if files else None)]
    if files and (going := session.destination):
        # Bad input should end the command, not wait in a browser tab.
        going.case.graph(going.state, progress)
    progress.report("")
    server.serve()
    print(server.listener.address(), flush=True)
    if not no_browser:
        server.listener.open_browser()
    while True:
        time.sleep(0.1)
        progress.check()
