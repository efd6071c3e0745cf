"""The commands and their options."""

import gc
import io
import re
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from explorer import __version__
from explorer.core.options import CHOICES

PATH = click.Path(path_type=Path)
DECIMAL = click.option("--decimal", type=click.Choice(CHOICES["decimal"]), help="The decimal mark.")
ENCODING = click.option("--encoding", metavar="NAME", help="The encoding of text, say cp1251.")
SHEET = click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
HEADER = click.option(
    "--header/--no-header", default=None, help="Whether the first row holds names."
)
INPUT_OPTIONS = [
    click.option("--source", metavar="COL[+COL]", help="The column of callers or first ends."),
    click.option("--target", metavar="COL[+COL]", help="The column of callees or second ends."),
    click.option("--time", metavar="COL", help="The column of times."),
    click.option("--time-of-day", metavar="COL", help="Its column, if it stands apart."),
    *(
        click.option(f"--{part}", metavar="COL", help=f"The column of each date's {part}.")
        for part in ("year", "month", "day")
    ),
    click.option("--end-time", metavar="COL", help="Until when each tie lasts."),
    click.option("--time-zone", metavar="ZONE", help="Of times that name none, say Europe/Paris."),
    click.option("--duration", metavar="COL", help="The column of durations."),
    click.option("--direction", metavar="COL", help='The column that says "in" or "out".'),
    click.option("--owner", metavar="ID", help="Whose log it is; {file} is the file's name."),
    click.option(
        "--shared", metavar="COL", multiple=True, help="Tie people who share a value; repeatable."
    ),
    click.option("--within", type=float, metavar="SECONDS", help="Only if this close in time."),
    click.option(
        "--largest-group", type=int, metavar="N", help="Leave out what more people share."
    ),
    click.option("--periods", is_flag=True, help="The files are phases of one network."),
    click.option("--layout", type=click.Choice(CHOICES["layout"]), help="What a row holds."),
    click.option(
        "--per-file",
        nargs=3,
        multiple=True,
        metavar="FILE OPTION VALUE",
        callback=lambda _context, _option, given: _by_file(given),
        help="Set an option for one file or sheet; repeatable.",
    ),
    click.option("--weight", metavar="ties|count|COL", help="What a pair weighs."),
    click.option("--log-weights", is_flag=True, help="Use log(1 + weight)."),
    click.option("--min-weight", type=float, default=0.0, help="Leave out lighter pairs."),
    click.option(
        "--nodes",
        metavar="FILE",
        multiple=True,
        help="A table of names and attributes; repeatable.",
    ),
    click.option(
        "--where",
        metavar="COL=VALUE|COL=LOW..HIGH",
        multiple=True,
        callback=lambda _context, _option, given: _conditions(given),
        help="Keep these rows or vertices; repeatable.",
    ),
    click.option("--words", default="", help="Keep the rows that hold these words."),
    click.option("--key", metavar="COL", help="The column of ids in a table of names."),
    click.option("--label", metavar="COL", help="The column of names in such a table."),
    click.option("--exclude", metavar="ID", multiple=True, help="Leave out a vertex; repeatable."),
    click.option("--since", metavar="T", help="Keep rows from this time on."),
    click.option("--until", metavar="T", help="Keep rows up to this time or through this day."),
    click.option("--phone-region", metavar="CC", help="Merge spellings of a phone number."),
    click.option("--drop-duplicates", is_flag=True, help="Drop identical rows."),
    click.option("--skip-bad-rows", is_flag=True, help="Skip and count rows that are unusable."),
    click.option(
        "--two-mode/--one-mode", default=None, help="The two ends are different kinds of thing."
    ),
    ENCODING,
    click.option("--separator", type=click.Choice(CHOICES["separator"]), help="Between cells."),
    DECIMAL,
    click.option(
        "--date-order", type=click.Choice(CHOICES["date_order"]), help="Day, month or year first."
    ),
    SHEET,
    HEADER,
    click.option(
        "--mirrored",
        type=click.Choice(CHOICES["mirrored"]),
        help="Count a row and its mirror once, or add them.",
    ),
    click.option(
        "--scheduler", metavar="ADDRESS", help="Reduce rows to pairs on this Dask cluster."
    ),
]
LEVEL = click.option(
    "--level", type=int, metavar="K", help="The level to score.  [default: the last]"
)
JSON = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
DYNAMICS = click.option(
    "--dynamics",
    type=click.Choice(["infection", "replicator", "exponential"]),
    help="How dominant sets are found.  [default: infection]",
)
ALPHA = click.option(
    "--alpha", type=float, help="Granularity: sets grow with it.  [default: automatic]"
)
COMMUNITY = click.option("--community", type=int, metavar="N", help="This community alone.")


def _by_file(given: tuple[tuple[str, str, str], ...]) -> dict[str, dict[str, Any]]:
    files: dict[str, dict[str, Any]] = {}
    for file, option, value in given:
        meant = click.BOOL(value) if option == "header" else value
        files.setdefault(file, {})[option.lstrip("-").replace("-", "_")] = meant
    return files


def _conditions(given: tuple[str, ...]) -> dict[str, Any]:
    """As `explorer.load` takes them. Values that are given for one column add up."""
    conditions: dict[str, Any] = {}
    for condition in given:
        column, equals, value = condition.partition("=")
        bounds = re.fullmatch(r"(-?\d+(?:\.\d+)?)?\.\.(-?\d+(?:\.\d+)?)?", value)
        if not equals:
            raise click.BadParameter(f'Write "{condition}" like type=sms or age=18..30.')
        if column in conditions and (bounds or isinstance(conditions[column], slice)):
            raise click.BadParameter(f'Give "{column}" either values or one range.')
        if bounds:
            conditions[column] = slice(*(bound and float(bound) for bound in bounds.groups()))
        else:
            conditions.setdefault(column, []).append(value)
    return conditions


def input_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(INPUT_OPTIONS):
        command = option(command)
    return command


def _run(task: str, arguments: dict[str, Any]) -> None:
    from explorer.cli.running import run

    def work(progress: Any) -> None:
        gc.disable()  # imports make many objects and no garbage
        module = import_module(f"explorer.cli.{task}")
        gc.freeze()
        gc.enable()
        getattr(module, task)(progress, **arguments)

    run(work, task == "serve")


class _AppByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        names_a_command = args and args[0] in (*self.commands, "--help", "-h", "--version")
        return super().parse_args(ctx, args if names_a_command else ["app", *args])


@click.group(cls=_AppByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def command() -> None:
    """Explore the nested densest subgraphs of a network.

    Without a command, "density-explorer [FILE ...] [--port N] [--no-browser]" opens the app;
    "density-explorer app --help" lists its options.
    """


@command.command()
@click.argument("files", nargs=-1, type=PATH)
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8050, or any free one]")
@click.option("--host", default="127.0.0.1", help="Listen here, say 0.0.0.0 to serve a room.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@input_options
def app(**arguments: Any) -> None:
    """Open a network, a workspace or, without FILES, a demo in the browser."""
    _run("serve", arguments)


@command.command()
@click.argument("files", nargs=-1, type=PATH, required=True)
@click.option("--out", type=PATH, metavar="DIR", help="Write the six tables into this folder.")
@LEVEL
@JSON
@COMMUNITY
@DYNAMICS
@ALPHA
@input_options
def analyze(**arguments: Any) -> None:
    """Print a summary of the chain and the communities, and write their tables."""
    _run("summarise", arguments)


@command.command()
@click.argument("files", nargs=-1, type=PATH, required=True)
@click.option("--out", type=PATH, required=True, metavar="PAGE.html")
@click.option(
    "--level", type=int, metavar="K", help="The level to open at and score.  [default: 1]"
)
@COMMUNITY
@DYNAMICS
@ALPHA
@click.option("--title", help="The report's heading.")
@click.option("--name", "names", metavar="ID", multiple=True, help="Name this one too; repeatable.")
@click.option("--anonymous", is_flag=True, help="Name nobody but those of --name.")
@click.option("--notes", is_flag=True, help="Include a workspace's notes on those named.")
@click.option(
    "--own-words", is_flag=True, help="Include captions and the names of files, as they are."
)
@click.option(
    "--attribute",
    "attributes",
    metavar="COL",
    multiple=True,
    help="Show this attribute's values; repeatable.",
)
@input_options
def report(**arguments: Any) -> None:
    """Write one offline HTML page with a working slider, and print whom it names."""
    _run("export", arguments | {"is_report": True})


@command.command()
@click.argument("files", nargs=-1, type=PATH, required=True)
@click.option(
    "--out",
    type=PATH,
    required=True,
    metavar="FILE",
    help="Ends in .xlsx, .csv, .parquet, .graphml, .gexf, .png or .density.",
)
@LEVEL
@COMMUNITY
@DYNAMICS
@ALPHA
@click.option("--directed", is_flag=True, help="Give a graph file an edge for each direction.")
@input_options
def export(**arguments: Any) -> None:
    """Write members and scores, the level-k subgraph, its picture, or a workspace."""
    _run("export", arguments | {"is_report": False})


@command.command()
@click.argument("files", nargs=-1, type=PATH, required=True)
@click.option("--out", type=PATH, metavar="DIR", help="Write the two tables into this folder.")
@JSON
@input_options
def changes(**arguments: Any) -> None:
    """Find when a log's structure changed, and who may have replaced whom."""
    _run("changes", arguments)


def _sigma(text: str) -> float | str:
    return text if text == "dslib" else float(text)


@command.command()
@click.argument("points", type=PATH)
@click.option("--out", type=PATH, metavar="DIR", help="Write three tables into this folder.")
@JSON
@DYNAMICS
@ALPHA
@click.option(
    "--feature",
    "features",
    metavar="COL",
    multiple=True,
    help="Repeatable.  [default: all columns of numbers]",
)
@click.option("--classes", metavar="COL", help="Report each set's majority in this column.")
@click.option("--sigma", type=_sigma, metavar="NUMBER|dslib", help="The σ of exp(-d/σ).")
@click.option("--metric", help="Any of SciPy's.  [default: euclidean]")
@click.option("--neighbours", type=int, help="Tie each point to this many others only.")
@click.option("--max-sets", type=int, help="Stop after this many sets.")
@click.option("--min-cohesiveness", type=float, help="Members of weaker sets are outliers.")
@click.option("--start", type=click.Choice(["neighbourhood", "uniform"]))
@click.option("--tolerance", type=float, help="When the dynamics are at rest.")
@click.option("--max-iterations", type=int, help="The limit for each set.")
@click.option("--threshold", type=float, help="The share that a member must exceed.")
@click.option("--kappa", type=float, help="The step of the exponential dynamics.")
@click.option("--repair/--no-repair", default=None, help="Move on from saddles.  [default: repair]")
@DECIMAL
@ENCODING
@SHEET
@HEADER
def cluster(**arguments: Any) -> None:
    """Find the dominant sets of a table of points."""
    _run("cluster", arguments)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    command(prog_name="density-explorer")
