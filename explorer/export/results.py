"""An analysis at one level as a table or a workbook. Nothing here needs a picture."""

from collections.abc import Callable, Mapping
from typing import IO, Any, NamedTuple

import pandas as pd

from explorer import __version__
from explorer.core.arrays import BoolArray
from explorer.core.graph import Graph
from explorer.core.provenance import CREATOR
from explorer.export.excel import MOST_ROWS, write_excel
from explorer.export.tables import write_csv, write_parquet
from explorer.progress import Progress
from explorer.results import Analysis, Scores, Scoring

EXCEL = ".xlsx"
TABLE_WRITERS: dict[str, Callable[[pd.DataFrame, IO[bytes]], None]] = {
    EXCEL: lambda table, file: write_excel({"table": table}, file),
    ".csv": write_csv,
    ".parquet": write_parquet,
}


class Results(NamedTuple):
    """The level-k subgraph of an analysis, with all that is known of it.

    `columns` are further columns for all the analysis's vertices, and `settings` say what it is of.
    If some vertices are `picked`, it is their subgraph instead, with the scores of that level.
    """

    analysis: Analysis
    level: int
    scoring: Scoring
    progress: Progress
    columns: Mapping[str, Any] = {}
    settings: Mapping[str, Any] = {}
    picked: BoolArray | None = None

    @property
    def scores(self) -> Scores:
        return self.analysis.scores(self.level, self.scoring, self.progress)

    @property
    def is_member(self) -> BoolArray:
        return self.analysis.chain.level <= self.level if self.picked is None else self.picked

    @property
    def graph(self) -> Graph:
        return self.analysis.graph.subgraph(self.is_member)

    def members(self) -> pd.DataFrame:
        community = self.analysis.primary_communities(self.progress)
        table = self.analysis.vertex_table(self.scores, community=community, **self.columns)
        return table[self.is_member]

    def ties(self) -> pd.DataFrame:
        """Their ends are row numbers of `members`."""
        graph = self.graph
        return pd.DataFrame({"source": graph.u, "target": graph.v, "weight": graph.weight})

    def sheets(self) -> dict[str, pd.DataFrame]:
        dynamics, alpha = self.scoring[:2]
        tables = self.analysis.tables(
            self.level, dynamics=dynamics, alpha=alpha, progress=self.progress
        )
        members, ties = self.members(), self.ties()
        ids = members["id"].array
        ties = ties.assign(source=ids.take(ties["source"]), target=ids.take(ties["target"]))
        alpha = self.scores.sets.alpha
        account = self.analysis.graph.account
        settings = {"program": f"{CREATOR} {__version__}", **self.settings}
        settings |= {"level": self.level, "dynamics": dynamics, "alpha": alpha}
        settings |= {"rows read": account.read, "rows used": account.used}
        settings |= {f"rows skipped: {why}": count for why, count in account.skipped.items()}
        tables |= {"vertices": members, "ties": ties}
        for name in ("ties", "memberships"):  # too many of these must not cost the other sheets
            if len(tables[name]) > MOST_ROWS:
                count = len(tables.pop(name))
                settings[f"sheet {name}"] = f"left out: its {count:,} rows are too many for Excel"
        return tables | {"settings": pd.DataFrame(settings.items(), columns=["setting", "value"])}


def write_results(results: Results, suffix: str, file: IO[bytes]) -> None:
    if suffix == EXCEL:
        write_excel(results.sheets(), file)
    else:
        TABLE_WRITERS[suffix](results.members(), file)
