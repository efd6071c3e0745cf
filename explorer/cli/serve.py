"""`density-explorer [FILE ...]`: the app."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from explorer.app.jobs import Job
from explorer.app.server import Server
from explorer.cli.inputs import case_from
from explorer.core.errors import InputError
from explorer.core.options import SKIP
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
    if files:
        _open(server, files, options, progress)
    else:
        server.add(None)
        server.serve()
    progress.report("")
    print(server.listener.address(), flush=True)
    if not no_browser:
        server.listener.open_browser()
    while True:
        time.sleep(0.1)
        progress.check()


def _open(
    server: Server, files: Sequence[Path], options: dict[str, Any], progress: Progress
) -> None:
    """Bad input ends the command rather than waiting in a browser tab. A question does wait."""
    case = case_from(files, options)
    given, case.cache = case.start, server.store.cache
    # Which case the files belong to is known only once they are hashed, so read meanwhile.
    ahead = Job(lambda own: case.dataset(given, own))
    going = server.sessions[server.add(case, [] if options["scheduler"] else files)].destination
    assert going
    if (going.case.source, going.state.options) != (case.source, given.options):
        ahead.progress.cancel()
    server.serve()
    try:
        if going.state.filter == given.filter:
            going.case.graph(going.state, progress)
        else:  # the page mends a filter that was saved
            going.case.dataset(going.state, progress)
    except InputError as error:
        if not (case.source.paths and _is_question(error, options)):
            raise


def _is_question(error: InputError, options: dict[str, Any]) -> bool:
    """Not so a wrong option, or a fault whose only remedy is to go without some rows or a file."""
    is_wrong_option = options.get(error.option) is not None
    omits = [each.changes.get("layout") == SKIP for each in error.readings]
    is_fault = error.option in ("", "skip_bad_rows") or (error.option == "layout" and all(omits))
    return not (is_wrong_option or is_fault)
