"""An analysis at one level as a table or a workbook. Nothing here needs a picture."""

from collections.abc import Callable, Mapping
from typing import IO, Any, NamedTuple

import pandas as pd

from explorer.analysis import Analysis, Scoring
from explorer.export.excel import write_excel
from explorer.export.tables import write_csv, write_parquet
from explorer.progress import Progress

EXCEL = ".xlsx"
TABLE_WRITERS: dict[str, Callable[[pd.DataFrame, IO[bytes]], None]] = {
    EXCEL: lambda table, file: write_excel({"table": table}, file),
    ".csv": write_csv,
    ".parquet": write_parquet,
}


class Results(NamedTuple):
    """The level-k subgraph of an analysis, with all that is known of it.

    `columns` are further columns for all the analysis's vertices, and `settings` say what it is of.
    """

    analysis: Analysis
    level: int
    scoring: Scoring
    progress: Progress
    columns: Mapping[str, Any] = {}
    settings: Mapping[str, Any] = {}

    def members(self) -> pd.DataFrame:
        analysis = self.analysis
        scores = analysis.scores(self.level, self.scoring, self.progress)
        community = analysis.primary_communities(self.progress)
        table = analysis.vertex_table(scores, community=community, **self.columns)
        return table.iloc[scores.vertices]

    def ties(self) -> pd.DataFrame:
        """Their ends are row numbers of `members`."""
        graph = self.analysis.scores(self.level, self.scoring, self.progress).graph
        return pd.DataFrame({"source": graph.u, "target": graph.v, "weight": graph.weight})

    def sheets(self) -> dict[str, pd.DataFrame]:
        dynamics, alpha = self.scoring[:2]
        tables = self.analysis.tables(
            self.level, dynamics=dynamics, alpha=alpha, progress=self.progress
        )
        members, ties = self.members(), self.ties()
        ids = members["id"].array
        ties = ties.assign(source=ids.take(ties["source"]), target=ids.take(ties["target"]))
        alpha = self.analysis.scores(self.level, self.scoring, self.progress).sets.alpha
        settings = {**self.settings, "level": self.level, "dynamics": dynamics, "alpha": alpha}
        listed = pd.DataFrame(settings.items(), columns=["setting", "value"])
        return tables | {"vertices": members, "ties": ties, "settings": listed}


def write_results(results: Results, suffix: str, file: IO[bytes]) -> None:
    if suffix == EXCEL:
        write_excel(results.sheets(), file)
    else:
        TABLE_WRITERS[suffix](results.members(), file)
