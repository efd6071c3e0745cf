"""The Data tab: what became of every row, and the guesses that the user may overrule."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from dash import Dash, Input, dcc

from explorer.app.desk import NEW_NETWORK, Desk, Step
from explorer.app.wiring import Fragment, fragment, holder, into, on, open_choices, order
from explorer.errors import InputError
from explorer.options import CHOICES, COUNT, TIES
from explorer.reading import Preview, previews
from explorer.viewing.choices import Choices
from explorer.viewing.recipe import Recipe, first_recipe

LABELS = {
    "sheet": "sheet",
    "source": "from (caller)",
    "target": "to (callee)",
    "time": "time",
    "weight": "weight",
    "header": "first row is a header",
    "decimal": "decimal mark",
    "date_order": "dates",
    "mirrored": "a row and its mirror",
    "phone_region": "phone region",
    "drop_duplicates": "drop identical rows",
    "skip_bad_rows": "skip bad rows",
}
WORDING = {
    ".": "point: 1,250.5",
    ",": "comma: 1.250,5",
    "dmy": "day first",
    "mdy": "month first",
    "once": "count once",
    "sum": "add up",
    "true": "yes",
    "false": "no",
}
YES_OR_NO = {"header": None, "drop_duplicates": False, "skip_bad_rows": False}  # and their defaults


class Field(NamedTuple):
    name: str
    label: str
    value: str
    choices: dict[str, str]  # none: free text


def layout() -> list[Any]:
    return [*holder("data-tables"), dcc.Store("answer")]


def _fields(recipe: Recipe, first: Preview | None) -> list[Field]:
    columns = first.columns if first else ()
    role_of = dict(zip(columns, first.roles if first else (), strict=True))
    numeric = [name for name, role in role_of.items() if role not in ("source", "target", "time")]
    offered: dict[str, Any] = {
        "sheet": (),
        "weight": (TIES, COUNT, *numeric),
    }
    offered |= dict.fromkeys(("source", "target", "time"), columns) | CHOICES
    offered |= dict.fromkeys(YES_OR_NO, ("false", "true"))
    fields = []
    for name, label in LABELS.items():
        value = recipe.selection.weight if name == "weight" else getattr(recipe.options, name)
        value = ("false", "true")[value] if isinstance(value, bool) else value or ""
        if name == "phone_region":
            fields.append(Field(name, label, value, {}))
        elif offered[name]:
            guess = next((f" ({column})" for column, role in role_of.items() if role == name), "")
            automatic = (
                {} if YES_OR_NO.get(name) is False else {"": "automatic" + ("" if value else guess)}
            )
            options = {each: WORDING.get(each, each) for each in (*offered[name], value) if each}
            fields.append(Field(name, label, value, automatic | options))
    return fields


def _answered(recipe: Recipe, answers: dict[str, str]) -> Recipe:
    """Filters are kept unless the answers can change the ids that they name."""
    changes: dict[str, Any] = {
        name: (value == "true" if name in YES_OR_NO else value.strip()) if value else None
        for name, value in answers.items()
        if name in LABELS  # and so never `nodes`, which is a path
    }
    selection = replace(recipe.selection, weight=changes.pop("weight", recipe.selection.weight))
    options = replace(recipe.options, **changes)
    if any(
        getattr(options, name) != getattr(recipe.options, name)
        for name in ("sheet", "source", "target", "header", "phone_region")
    ):
        selection = replace(selection, exclude=())
    return first_recipe(recipe.source, options, selection)


def register(app: Dash, desk: Desk) -> None:
    @app.callback(into(app, "data-tables"), Input("data-state", "data"))
    def show_data(state: dict[str, Any]) -> Fragment:
        choices = Choices.of(state) if state.get("question") else open_choices(state)
        step = desk.step(choices.question or choices.view)
        recipe, first = step.recipe, None
        if paths := recipe.source.paths:
            with suppress(InputError):  # the step's own problem says why
                first = previews(paths, recipe.options)[0]
        return fragment(
            "data",
            choices,
            by_level=False,
            recipe=recipe,
            problem=step.problem if choices.question else None,
            view=None if choices.question else desk.view(choices),
            preview=first,
            fields=_fields(recipe, first) if paths else [],
            wording=WORDING,
            labels=LABELS,
        )

    @on(app, "answer")
    def read_again(answers: dict[str, str], choices: Choices) -> None:
        recipe = _answered(desk.step(choices.question or choices.view).recipe, answers)
        is_same_source = choices.view and desk.step(choices.view).recipe.source is recipe.source
        order(
            open=desk.add(
                Step(recipe, None if is_same_source else NEW_NETWORK, choices, is_listed=True)
            )
        )
