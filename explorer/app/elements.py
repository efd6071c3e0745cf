"""Helpers for the Dash components of the page's frame."""

from typing import Any

from dash import html


def named(**attributes: str) -> dict[str, Any]:
    """Attributes whose names have a hyphen."""
    return {name.replace("_", "-"): value for name, value in attributes.items()}


def action(text: str, name: str, title: str, **more: Any) -> html.Button:
    return html.Button(text, title=title, **named(aria_label=title, data_action=name), **more)
