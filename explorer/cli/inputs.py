"""From a command's files and input options to a case."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from explorer.api.loading import load
from explorer.case import Case
from explorer.case.sources import computed_source
from explorer.case.workspace import open_case
from explorer.core.options import split_options


def input_paths(files: Sequence[Path], options: dict[str, Any]) -> list[Path]:
    return [*files, *map(Path, options["nodes"])]


def case_from(files: Sequence[Path], options: dict[str, Any]) -> Case:
    """With a scheduler the rows stay on the cluster, and the case has only their graph."""
    if options["scheduler"]:
        source = computed_source(
            files[0].name,
            lambda progress: load(list(files), progress=progress, **options),
            input_paths(files, options),
        )
        return Case(source)
    local = {name: value for name, value in options.items() if name != "scheduler"}
    return open_case(files, *split_options(local))
