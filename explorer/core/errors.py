"""The error that users are meant to read."""

import errno
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

# The flags that say "no" to an option, and the command that takes tables of points.
_IN_COMMANDS = {
    ("header", False): "--no-header",
    ("two_mode", False): "--one-mode",
    ("layout", "points"): '"density-explorer cluster"',
}


class Reading(NamedTuple):
    """One answer to a question. `ReadOptions.changed(changes, table)` chooses it."""

    label: str
    changes: dict[str, Any]
    outcome: str = ""  # the network that it would give, in a few words
    table: str = ""  # empty if the answer holds for all files


class InputError(ValueError):
    """Input that cannot be used. The message names the place, the cause and the remedy.

    It is a question if an input option can settle it. Then `option` names that option, `choices`
    its possible values, `table` the file or sheet, `columns` and `rows` the start of that table,
    and `readings` the likely answers. The message itself names no flag or keyword, since the page,
    the command and Python each have their own.
    """

    def __init__(
        self,
        message: str,
        option: str = "",
        choices: Sequence[str] = (),
        readings: Sequence[Reading] | None = None,
        table: str = "",
    ) -> None:
        super().__init__(message)
        self.option = option
        self.choices = tuple(choices)
        if readings is None:
            readings = [Reading(choice, {option: choice}, table=table) for choice in choices]
        self.readings = tuple(readings)
        self.table = table
        self.columns: tuple[str, ...] = ()
        self.rows: tuple[tuple[str, ...], ...] = ()
        for answer in _answers(self, flags=False):
            self.add_note(answer)  # which Python prints under the message

    def place(self, table: str) -> "InputError":
        """Say which file or sheet it is about, unless that is known."""
        if not self.table:
            self.table = table
            self.readings = tuple(each._replace(table=table) for each in self.readings)
        return self


@contextmanager
def about(table: str) -> Iterator[None]:
    """Say of any question that is raised which file or sheet it is about."""
    try:
        yield
    except InputError as question:
        question.place(table)
        raise


def _answers(question: InputError, flags: bool) -> list[str]:
    def spelled(option: str, value: Any) -> str:
        if not flags:
            return f"{option}={value!r}"
        flag = "--" + option.replace("_", "-")
        usual = flag if value is True else f"{flag} {shlex.quote(str(value))}"
        return _IN_COMMANDS.get((option, value), usual)

    lines = []
    for label, changes, outcome, table in question.readings:
        typed = (" " if flags else ", ").join(spelled(*change) for change in changes.items())
        if changes.get("layout") in ("skip", "vertices"):  # which make no sense for all files
            own = f"{shlex.quote(table)} layout {changes['layout']}"
            typed = f"--per-file {own}" if flags else f"per_file={ {table: changes} }"
        said = outcome or ("" if label in changes.values() else label)
        if outcome and "shared" in changes:
            said = f"{label}: {outcome}"
        lines.append(f"  {typed}   {said}".rstrip())
    if question.option in ("source", "target"):
        names = ("--source", "--target", "--owner") if flags else ("source=", "target=", "owner=")
        lines.append(
            "Name any two columns with {} and {}, or a log's owner with {}.".format(*names)
        )
    elif question.option and not question.readings:
        name = "--" + question.option.replace("_", "-") if flags else f"{question.option}="
        lines.append(f"The option is {name}.")
    return lines


def in_words(error: Exception, flags: bool = False) -> str:
    """What to tell the user of any error. With `flags`, a question lists its answers as flags."""
    if isinstance(error, InputError):
        return "\n".join([str(error), *(_answers(error, flags) if flags else [])])
    if isinstance(error, MemoryError):
        return "There is not enough memory for this network. Filter it, or use a larger machine."
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = (
            "Free some space, or write elsewhere."
            if is_full
            else "Check the path and its permissions."
        )
        return f"{place}{error.strerror or error}. {remedy}"
    return f"Density Explorer has a bug here ({error!r}). Its terminal has the details."
