"""Random actions on the page, beside a model of what it should show that uses only the API."""

import io
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

import explorer
from tests.browser.driver import ROOT

FILES = {"Les Misérables": "les_miserables.csv", "Karate club": "karate.csv"}
STEPS = 100

# The CSV is asked for as the Export menu does it, since a download would double each step's time.
SCREEN = """async () => {
  const { ask, current } = await import("./assets/connection.js");
  const nodes = document.getElementById("graph")._cyreg.cy.nodes();
  const ids = (selector) => nodes.filter(selector).map((node) => node.data("vertex"));
  const csv = await ask("export", { suffix: ".csv", place: current.place });
  return {
    drawn: ids("*"), lit: ids(".highlighted"), picked: ids(".picked"), csv: await csv.text(),
    summary: document.getElementById("level-summary").innerText,
    scores: [...document.querySelectorAll("#ranking tbody tr")].map(
      ({ cells }) => [cells[0].title, Number(cells[1].innerText)]),
  };
}"""


class Shown(NamedTuple):
    case: str
    excluded: tuple = ()
    scopes: tuple = ()  # of each, its members and the level, pick and anchor on entering it
    level: int = 1
    picked: str | None = None
    anchor: str | None = None  # the last to be picked, whose cluster is scored


@cache
def analysis_of(case, excluded, members):
    graph = explorer.load(ROOT / "demo_data" / FILES[case], exclude=list(excluded))
    return explorer.analyze(graph.subgraph(graph.ids.isin(members)) if members else graph)


class Walk:
    """Each action does one thing to the page and to the model, or returns False if it cannot."""

    def __init__(self, tab, seed):
        self.tab, self.random = tab, np.random.default_rng(seed)
        self.shown, self.left_at = Shown("Les Misérables"), {}
        self.undoable, self.redoable = [], []

    @property
    def analysis(self):
        case, excluded, scopes = self.shown[:3]
        return analysis_of(case, excluded, scopes[-1][0] if scopes else None)

    def go(self, shown):
        self.left_at[self.shown.case], self.shown = self.shown, shown
        self.shown = shown._replace(level=min(shown.level, self.analysis.chain.level_count))

    def record(self, **changes):
        """A step keeps the earlier values of what it changes. Another network needs its level."""
        changed = {name for name, value in changes.items() if value != getattr(self.shown, name)}
        changed |= {"level"} if changed & {"scopes", "excluded"} else set()
        if changed - {"anchor"}:
            self.undoable, self.redoable = [*self.undoable, self.values_of(changed)], []
        self.apply(changes)

    def values_of(self, names):
        return {name: getattr(self.shown, name) for name in names}

    def apply(self, changes):
        case = changes.get("case", self.shown.case)
        left = self.shown if case == self.shown.case else self.left_at.get(case, Shown(case))
        self.go(left._replace(**changes))

    def drag(self):
        level = int(self.random.integers(self.analysis.chain.level_count)) + 1
        self.tab.page.mouse.click(*self.tab.slider_point(level))
        self.shown = self.shown._replace(level=level)

    def step(self):
        by = int(self.random.choice([-1, 1]))
        self.tab.page.keyboard.press("ArrowLeft" if by < 0 else "ArrowRight")
        self.go(self.shown._replace(level=max(1, self.shown.level + by)))

    def pick(self):
        stage, points = self.tab.page.locator("#stage").bounding_box(), self.tab.points()
        # The edges of the picture have buttons on them.
        free = [n for n, (_, y) in points.items() if 100 < y - stage["y"] < stage["height"] - 120]
        if not free:
            return False
        vertex = str(self.random.choice(sorted(free)))
        self.tab.page.mouse.click(*points[vertex])
        self.record(picked=vertex, anchor=vertex)
        return True

    def focus(self):
        case, excluded, scopes, level, picked, anchor = self.shown
        if picked is None:
            return False
        members = frozenset(
            [picked, *analysis_of(case, excluded, None).graph.to_networkx()[picked]]
        )
        outer = scopes
        while outer and not len(members) < min(len(outer[-1][0]), 2 * len(members & outer[-1][0])):
            outer = outer[:-1]
        replaced = scopes[len(outer) :]
        if len(members) < 4 or (replaced and replaced[0][0] == members):
            return False
        self.tab.page.click("#focus-button")
        scopes = (*outer, (members, replaced[0][1] if replaced else (level, picked, anchor)))
        self.record(scopes=scopes, level=10**6, picked=None, anchor=None)
        return True

    def back(self):
        if not self.shown.scopes:
            return False
        self.tab.page.click("#back-button")
        level, picked, anchor = self.shown.scopes[0][1]
        self.record(scopes=(), level=level, picked=picked, anchor=anchor)
        return True

    def refilter(self, excluded, **changes):
        self.record(excluded=excluded, **changes)
        self.shown = self.shown._replace(level=self.tab.settle().level)  # the page's to choose

    def exclude(self):
        if self.shown.picked is None or self.analysis.graph.vertex_count < 8:
            return False
        self.tab.page.click("#exclude-button")
        self.refilter((*self.shown.excluded, self.shown.picked), picked=None)
        return True

    def lift(self):
        if not self.shown.excluded:
            return False
        self.tab.page.click("#filters .chip")
        self.refilter(())
        return True

    def retrace(self, source, other, keys):
        if not source:
            return False
        self.tab.page.keyboard.press(keys)
        other.append(self.values_of(step := source.pop()))
        self.apply(step)
        return True

    def undo(self):
        return self.retrace(self.undoable, self.redoable, "Control+z")

    def redo(self):
        return self.retrace(self.redoable, self.undoable, "Control+Shift+z")

    def switch(self):
        (case,) = FILES.keys() - {self.shown.case}
        self.tab.open_case(case)
        self.record(case=case)

    def reload(self):
        self.tab.page.reload()

    def check(self):
        screen = self.tab.settle().page.evaluate(SCREEN)
        analysis, level = self.analysis, self.shown.level
        graph, chain = analysis.graph, analysis.chain
        lit = graph.subgraph(chain.level <= level)
        assert set(screen["drawn"]) == set(graph.ids)
        assert set(screen["lit"]) == set(lit.ids)
        assert set(screen["picked"]) == {self.shown.picked} & set(graph.ids)

        figures = [word for word in screen["summary"].split() if word[0].isdigit()]
        cluster = pd.Series(analysis.hierarchy.cluster_at(level), graph.ids)[lit.ids]
        expected = [level, chain.level_count, lit.vertex_count, lit.edge_count]
        expected += [lit.total_weight / lit.vertex_count]
        expected += [cluster.nunique()] if cluster.nunique() > 1 else []
        assert list(map(float, figures)) == pytest.approx(expected, rel=1e-3)

        scored = cluster.get(self.shown.anchor, cluster[graph.ids[chain.level.argmin()]])
        table = analysis.tables(level)["vertices"].set_index("id").loc[lit.ids]
        listed = dict(screen["scores"])
        assert listed and set(listed) <= set(cluster.index[cluster == scored])
        assert listed == pytest.approx(table["centrality"][list(listed)].to_dict(), abs=0.0051)

        exported = pd.read_csv(io.StringIO(screen["csv"]), dtype={"id": str}).set_index("id")
        picked = self.shown.picked
        bright = {picked, *graph.to_networkx()[picked]} if picked in graph else set(lit.ids)
        assert set(exported.index) == bright
        table = table[lit.ids.isin(bright)]
        for column in ("level", "centrality", "share"):
            values = exported.loc[table.index, column].to_numpy(float)
            assert values == pytest.approx(table[column].to_numpy(float), nan_ok=True), column


ODDS = {"drag": 3, "step": 2, "pick": 5, "focus": 5, "back": 2, "exclude": 4, "lift": 1}
ODDS |= {"undo": 3, "redo": 5, "switch": 1, "reload": 0.6}


def test_picture_summary_scores_and_export_agree_with_the_api_after_every_action(tab):
    walk, taken = Walk(tab.open_case("Les Misérables"), seed=0), []
    odds = np.array(list(ODDS.values()))
    while len(taken) < STEPS:
        action = str(walk.random.choice(list(ODDS), p=odds / odds.sum()))
        if getattr(walk, action)() is not False:
            taken.append(action)
            print(len(taken), action, walk.shown)  # pytest shows the way to a failure
            walk.check()
    assert set(taken) == ODDS.keys()
