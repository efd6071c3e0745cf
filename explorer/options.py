"""What a user can say about the input. Every field is plain JSON; `None` means "find out"."""

from dataclasses import dataclass

from explorer.errors import InputError

TIES = "ties"
COUNT = "count"
CHOICES = {"decimal": (".", ","), "date_order": ("dmy", "mdy"), "mirrored": ("once", "sum")}


@dataclass(frozen=True)
class ReadOptions:
    """How files become rows. Columns are given by name, or by number from 1."""

    source: str | None = None
    target: str | None = None
    time: str | None = None
    nodes: str | None = None
    phone_region: str | None = None
    drop_duplicates: bool = False
    skip_bad_rows: bool = False
    decimal: str | None = None
    date_order: str | None = None
    sheet: str | None = None
    header: bool | None = None
    mirrored: str | None = None
    encoding: str | None = None
    two_mode: bool | None = None

    def __post_init__(self) -> None:
        if self.header not in (None, True, False):
            raise InputError(f'header must be True or False, not "{self.header}".')
        for option, choices in CHOICES.items():
            value = getattr(self, option)
            if value is not None and value not in choices:
                listed = " or ".join(f'"{choice}"' for choice in choices)
                raise InputError(f'{option} must be {listed}, not "{value}".', option, choices)


@dataclass(frozen=True)
class RowFilter:
    """Which rows make the graph, and what they weigh.

    `weight` is "ties", "count" or a column. `since` and `until` are ISO dates or times, or
    numbers; both are inclusive. `min_weight` applies to a pair's total, before the logarithm.
    """

    weight: str | None = None
    log_weights: bool = False
    exclude: tuple[str, ...] = ()
    since: str | None = None
    until: str | None = None
    min_weight: float = 0.0

    def __post_init__(self) -> None:
        excluded = [self.exclude] if isinstance(self.exclude, str | int) else self.exclude
        object.__setattr__(self, "exclude", tuple(map(str, excluded)))
        if not self.min_weight >= 0:
            raise InputError(f"The least weight must be 0 or more, not {self.min_weight}.")
