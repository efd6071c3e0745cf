"""How the page is extended: a `@command` changes a session, and a `@part` renders it as HTML."""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import msgspec

from explorer.app.session import Session
from explorer.case import PageState
from explorer.core.errors import InputError

Handler = TypeVar("Handler", bound=Callable[..., None])
Renderer = Callable[[Session], str]


class Part(NamedTuple):
    render: Renderer
    is_slow: bool
    is_shown: Callable[[PageState], object]
    needs_case: bool


COMMANDS: dict[str, Callable[..., None]] = {}
PARTS: dict[str, Part] = {}
TABS = ("scores", "details", "hierarchy", "notes", "filter", "data")


def command(handler: Handler) -> Handler:
    """Let the page call `handler(session, **arguments)` by its name.

    A template does so with `p.runs("name", key=value)`. The annotations check the arguments.
    """
    COMMANDS[handler.__name__] = handler
    return handler


def run_command(session: Session, name: str, arguments: dict[str, Any]) -> None:
    try:
        signature = inspect.signature(COMMANDS[name])
        bound = signature.bind(session, **arguments)
        for key in bound.arguments.keys() & arguments.keys():
            kind = signature.parameters[key].annotation
            bound.arguments[key] = msgspec.convert(arguments[key], kind, strict=False)
    except (KeyError, TypeError, msgspec.ValidationError) as error:
        raise InputError(f"The page sent a command that is not understood: {error}.") from None
    COMMANDS[name](*bound.args, **bound.kwargs)


def part(
    element: str,
    *,
    is_slow: bool = False,
    is_shown: Callable[[PageState], object] = lambda _: True,
    needs_case: bool = True,
) -> Callable[[Renderer], Renderer]:
    """Fill the page's element of that id with what the decorated function returns.

    A quick part comes with the reply to every command. A slow one, which may wait for scores, is
    asked for on its own, and is dimmed until it has caught up. The part of a tab is always slow.
    """

    def register(render: Renderer) -> Renderer:
        if element in TABS:
            PARTS[element] = Part(render, True, lambda state: state.panel == element, needs_case)
        else:
            PARTS[element] = Part(render, is_slow, is_shown, needs_case)
        return render

    return register
