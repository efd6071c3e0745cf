"""GraphML and GEXF, which differ in little but their names for things, and GEXF's times."""

import math
import re
from contextlib import suppress
from typing import Any
from xml.parsers import expat

from explorer.core.errors import InputError
from explorer.core.provenance import ORIGINAL_ID, unescaped_id
from explorer.reading import limits
from explorer.reading.files import File, refusing
from explorer.reading.formats.elements import (
    by_column,
    check_depth,
    check_one_graph,
    graph_table,
    malformed,
    xml_parser,
)
from explorer.reading.formats.spells import Spells, inherited
from explorer.reading.table import Table
from explorer.reading.text import text_of
from explorer.reading.times import parse_dates

Element = dict[str, Any]
Interval = dict[str, str]  # its bounds as they are written, by the names in _BOUNDS

_FORMATS = {"graphml": "GraphML", "gexf": "GEXF"}
_TYPES = {"int": int, "integer": int, "long": int, "float": float, "double": float}
_OWN = {"node": ("id", "label"), "edge": ("source", "target", "weight", "kind")}
_BOUNDS = ("start", "end", "startopen", "endopen")
_SPELLS, _WEIGHTS, _IS_ARC = "<spells>", "<weights>", "<is arc>"  # kept beside the attributes
_DAY, _INSTANT = 86_400, 1e-3


def declared_encoding(file: File) -> str | None:
    """What an XML declaration says. One that can be read as ASCII is not in UTF-16."""
    declared = re.match(rb"""<\?xml[^>]*encoding=["']((?!(?i:utf-16))[\w-]+)""", file.head(200))
    return declared[1].decode() if declared else None


def xml_table(file: File) -> Table:
    content = file.whole().lstrip()
    allowance = file.allowance + len(content)
    document = _Document(file.name, allowance)
    with refusing(file.name, expat.ExpatError):
        document.parser.Parse(content, True)
    nodes, edges = document.found["node"], document.found["edge"]
    # A weight that changes gives a row for each of its values.
    copied = sum(len(edge) * len(edge.get(_WEIGHTS, ())) for edge in edges)
    limits.check_declared(file.name, copied, allowance, "values of edges")
    edges = [edge | each for edge in edges for each in edge.get(_WEIGHTS, [{}])]
    ids = [node.get("id", "") for node in nodes]
    ends = [edge.get("source", "") for edge in edges], [edge.get("target", "") for edge in edges]
    clock, spells = _Clock(file.name, [*nodes, *edges]), []
    if clock.times:
        own = [clock.spells(edge) for edge in edges]
        of_nodes = dict(zip(ids, map(clock.spells, nodes), strict=True))
        spells = inherited(file.name, allowance, own, list(zip(*ends, strict=True)), of_nodes)
    if any(ORIGINAL_ID in node for node in nodes):
        ids, *sides = ([unescaped_id(each) for each in column] for column in (ids, *ends))
        ends = sides[0], sides[1]
    return graph_table(
        file.name,
        document.format,
        ids,
        by_column(file.name, nodes, "id", ORIGINAL_ID),
        ends,
        by_column(file.name, edges, "source", "target", _IS_ARC),
        directed=[edge[_IS_ARC] for edge in edges],
        spells=spells,
        calendar=clock.calendar,
    )


def _intervals(given: dict[str, str]) -> list[Interval]:
    """The times that a tag states, in any of GEXF's ways."""
    bounds = {key: given[key].strip() for key in _BOUNDS if given.get(key, "").strip()}
    if bounds:
        return [bounds]
    if listed := given.get("intervals"):
        pairs = re.findall(r"\[([^,\[]*+),([^\]\[]*+)\]", listed)
        return [{"start": start.strip(), "end": end.strip()} for start, end in pairs]
    stamps = given.get("timestamps") or given.get("timestamp")
    moments = filter(None, map(str.strip, re.split(r"[<>\[\],;]", stamps))) if stamps else ()
    return [{"start": moment, "end": moment} for moment in moments]


class _Clock:
    """The value of every time in a file: all are plain numbers, or else dates."""

    def __init__(self, name: str, elements: list[Element]) -> None:
        intervals = (interval for element in elements for interval in element.get(_SPELLS, ()))
        texts = {text for interval in intervals for text in interval.values()}
        self.times: dict[str, float] = {}
        for text in texts:
            with suppress(ValueError):
                self.times[text] = float(text)
        dates = sorted(texts - self.times.keys())
        self.calendar = bool(dates)
        if dates:
            dates = sorted(text for text in texts if not math.isinf(self.times.get(text, 0)))
            self.times |= zip(dates, parse_dates(text_of(dates), None).tolist(), strict=True)
        if unread := [text for text, time in self.times.items() if math.isnan(time)]:
            raise InputError(
                f'{name}: the time "{unread[0][:80]}" cannot be read. Write all times as numbers, '
                "or all like 2031-03-01T09:00:00."
            )

    def spells(self, element: Element) -> Spells:
        return [self._spell(interval) for interval in element.get(_SPELLS, ())]

    def _spell(self, interval: Interval) -> tuple[float, float]:
        start, end = -math.inf, math.inf
        for key, text in interval.items():
            time, instant = self.times[text], _INSTANT if self.calendar else 0
            last = time + (_DAY - instant) * (self.calendar and ":" not in text)  # of a bare date
            if key == "start":
                start = time
            elif key == "end":
                end = last
            elif key == "startopen":
                start = math.nextafter(last + instant, math.inf)
            else:
                end = math.nextafter(time - instant, -math.inf)
        return min(start, end), max(start, end)


class _Document:
    """Collects nodes and edges while Expat walks through the file."""

    def __init__(self, name: str, allowance: float) -> None:
        self.name, self.format = name, ""
        self._allowance, self._graphs, self._edge_type = allowance, 0, "undirected"
        self.found: dict[str, list[Element]] = {"node": [], "edge": []}
        self._keys: dict[tuple[str, str], tuple[str, Any]] = {}  # (kind, id): (title, type)
        self._defaults: dict[str, Element] = {"node": {}, "edge": {}}
        self._open: list[tuple[str, dict[str, str]]] = []
        self._owners: list[tuple[str, Element]] = []
        self._text: list[str] = []
        self.parser = xml_parser(name)
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text.append

    def _start(self, tag: str, given: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if not self._open:
            if tag not in _FORMATS:
                raise InputError(
                    f"{self.name}: this is <{tag}>, and of XML only GraphML, GEXF and the files "
                    "of SMS Backup & Restore are read. Export it as one of those, or as CSV."
                )
            self.format = _FORMATS[tag]
        self._open.append((tag, given))
        check_depth(self.name, len(self._open))
        self._text.clear()
        if tag in self.found:
            self._add(tag, given)
        elif tag == "graph" and len(self._open) == 2:
            self._graphs += 1
            check_one_graph(self.name, self._graphs)
            self._edge_type = given.get("edgedefault") or given.get("defaultedgetype", "undirected")
        elif tag in ("spell", "slice") and self._owners:
            self._owners[-1][1].setdefault(_SPELLS, []).extend(_intervals(given))
        elif tag in ("key", "attribute"):
            key = given.get("id", "")
            title = given.get("attr.name") or given.get("title") or key
            for kind in self._kinds(self._open):
                self._keys[kind, key] = (
                    title,
                    _TYPES.get(given.get("attr.type") or given.get("type", "")),
                )
        elif tag == "attvalue" and self._owners:
            self._add_value(*self._owners[-1], given)
        elif tag == "hyperedge":
            raise malformed(self.name, self.parser.CurrentLineNumber, "a hyperedge is no pair")

    def _add(self, kind: str, given: dict[str, str]) -> None:
        count = len(self._defaults[kind]) * len(self.found[kind])
        limits.check_declared(self.name, count, self._allowance, "default values")
        element = self._defaults[kind] | {key: given[key] for key in _OWN[kind] if key in given}
        self.found[kind].append(element)
        self._owners.append((kind, element))

    def _add_value(self, kind: str, element: Element, given: dict[str, str]) -> None:
        value: Element = {}
        self._set(kind, value, given.get("for") or given.get("id"), given.get("value", ""))
        for title, number in value.items():
            if kind == "edge" and title.lower() == "weight":
                title = "weight"
                if intervals := _intervals(given):
                    element.setdefault(_WEIGHTS, []).append({title: number, _SPELLS: intervals})
            element[title] = number

    def _finish(self, kind: str, element: Element, given: dict[str, str]) -> None:
        """Spells inside an element go before its own times. A mutual edge runs both ways."""
        if self.format == "GEXF" and not element.get(_SPELLS) and (own := _intervals(given)):
            element[_SPELLS] = own
        if kind == "edge":
            stated = {"true": "directed", "false": "undirected"}.get(given.get("directed", ""))
            edge_type = (stated or given.get("type") or self._edge_type).lower()
            element[_IS_ARC] = edge_type in ("directed", "mutual")
            if edge_type == "mutual":
                ends = {"source": element.get("target"), "target": element.get("source")}
                self.found[kind].append(element | ends)

    def _end(self, _: str) -> None:
        (tag, given), text = self._open.pop(), "".join(self._text).strip()
        self._text.clear()
        if tag in self.found:
            self._finish(*self._owners.pop(), given)
        elif tag == "data" and self._open[-1][0] in self.found:
            self._set(*self._owners[-1], given.get("key"), text)
        elif tag == "NodeLabel" and self._owners and text:  # yEd keeps labels in its drawing
            self._owners[-1][1].setdefault("label", text)
        elif tag == "default":
            for kind in self._kinds(self._open):
                self._set(kind, self._defaults[kind], self._open[-1][1].get("id"), text)

    def _kinds(self, path: list[tuple[str, dict[str, str]]]) -> list[str]:
        """Whom the declaration at the end of the path is for."""
        scopes = (given.get("for") or given.get("class") for _, given in path[:-3:-1])
        scope = next(filter(None, scopes), "all")
        return [kind for kind in self.found if scope in (kind, "all")]

    def _set(self, kind: str, element: Element, key: str | None, text: str) -> None:
        title, number = self._keys.get((kind, key or ""), (key, None))
        if text and title:
            title = f"{title} (attribute)" if title in ("id", "source", "target") else title
            element[title] = text
            if number:
                with suppress(ValueError):
                    element[title] = number(text)
