"""The Data tab, and the sheet over the picture that shows one file and asks about it."""

from dataclasses import fields
from typing import Any

import msgspec

from explorer.app.registry import command, part
from explorer.app.session import Session
from explorer.core.errors import InputError
from explorer.core.options import COLUMN_OPTIONS, FILE_NAME, SKIP, ReadOptions
from explorer.reading import Preview
from explorer.viewmodel import reading_fields
from explorer.viewmodel.markup import render
from explorer.viewmodel.readings import answers_to, corrected, in_page_words, tables_of

# The page can never set `nodes`, which is a path on this machine.
_SETTABLE: dict[str, Any] = {
    each.name: each.type for each in fields(ReadOptions) if each.name not in ("nodes", "overrides")
} | {"weight": str}
_TYPED = ("owner", "phone_region", "time_zone", "within", "largest_group")


@part("data", needs_case=False)
def data(session: Session) -> str:
    if not (session.case or session.question):
        return ""
    case, state = session.subject
    view = None if session.question else session.view
    tables = tables_of(case, state.options) if case.source.paths else []
    has_sides = bool(view.records.sides) if view else None
    return render(
        "data",
        source=case.source,
        view=view,
        may_go_back=bool(session.case),
        tables=tables,
        asking={table.name for table in tables if _question_of(session, table)},
        shown=_shown(session, tables),
        fields=reading_fields.network_fields(state.options, tables, has_sides),
        layouts=reading_fields.LAYOUTS,
        in_page_words=in_page_words,
    )


@part("reading", is_slow=True, is_shown=lambda state: state.panel == "data", needs_case=False)
def reading(session: Session) -> str:
    if not (session.question or (session.case and session.state.inspected)):
        return ""
    case, state = session.subject
    tables = tables_of(case, state.options) if case.source.paths else []
    table = _shown(session, tables)
    pending = session.question.error if session.question else None
    asked = table and _question_of(session, table)
    if not asked and pending and not any(_is_about(pending, each) for each in tables):
        asked = pending
    if not (table or asked):
        return ""
    answers = answers_to(asked, case, state) if asked else []
    return render(
        "data_sheet",
        source=case.source,
        table=table,
        asked=asked,
        pending=pending,
        answers=answers,
        is_several=sum(each.layout != SKIP for each in tables) > 1,
        owned=next((each for each in answers if each.changes.get("owner") == FILE_NAME), None),
        may_go_back=bool(session.case),
        is_open=bool(session.case and case.id == session.case.id),
        table_fields=reading_fields.table_fields(table) if table else [],
        spelling_fields=reading_fields.spelling_fields(table) if table else [],
        roles=reading_fields.roles_in(table) if table else {},
        is_told=table and any(getattr(table.given, role) for role in COLUMN_OPTIONS),
        in_page_words=in_page_words,
    )


def _is_about(question: InputError, table: Preview) -> bool:
    return question.table == table.name or (question.table == table.file and bool(table.question))


def _question_of(session: Session, table: Preview) -> InputError | None:
    """A time that cannot be read stops nothing until a period is chosen, but is worth a word."""
    error = session.question.error if session.question else session.view.records.time_fault
    if error and _is_about(error, table) and (session.question or error.readings):
        return error
    return table.question if session.question else None


def _shown(session: Session, tables: list[Preview]) -> Preview | None:
    """The table that the user has chosen, or else the one in question."""
    chosen = [table for table in tables if table.name == session.state.inspected]
    if session.question:
        chosen += [table for table in tables if _is_about(session.question.error, table)]
        chosen += tables if len(tables) == 1 else []
    return next(iter(chosen), None)


@command
def answer(session: Session, changes: dict[str, Any], table: str = "", owner: str = "") -> None:
    """Take one of a question's readings, and go on to the next question or to the network."""
    if "owner" in changes and changes["owner"] is None:
        if not owner.strip():
            raise InputError("Give the number or the name of the log’s owner.")
        changes = changes | {"owner": owner}
    changes, (case, state) = _parsed(changes), session.subject
    session.open(case, corrected(case, state, changes, table).changed(inspected=None))


@command
def correct(session: Session, table: str = "", **given: Any) -> None:
    """Change how one table is read, or else all of them. An empty value means "automatic"."""
    case, state = session.subject
    shown = {"panel": "data", "inspected": table or session.state.inspected}
    session.open(case, corrected(case, state, _parsed(given), table).changed(**shown))


@command
def give_role(session: Session, table: str, column: str, role: str) -> None:
    case, state = session.subject
    for each in tables_of(case, state.options):
        if each.name == table:
            correct(session, table, **reading_fields.with_role(each, column, role))


@command
def guess_roles(session: Session, table: str) -> None:
    correct(session, table, **dict.fromkeys(COLUMN_OPTIONS))


@command
def drop_question(session: Session) -> None:
    if session.case:
        session.question = None
        session.change(inspected=None)


def _parsed(given: dict[str, Any]) -> dict[str, Any]:
    if unknown := given.keys() - _SETTABLE.keys():
        raise InputError(f'There is no setting "{min(unknown)}".')
    typed = {name: str(given[name] or "").strip() for name in _TYPED if name in given}
    if isinstance(shared := given.get("shared"), str):
        given = given | {"shared": [shared] if shared else []}
    return {name: _converted(name, value) for name, value in (given | typed).items()}


def _converted(name: str, value: Any) -> Any:
    try:
        return msgspec.convert(None if value == "" else value, _SETTABLE[name], strict=False)
    except msgspec.ValidationError:
        hint = " Write a plain number, such as 1500." if name in _TYPED else ""
        raise InputError(f"“{value}” is no value for “{name.replace('_', ' ')}”.{hint}") from None
