"""Pajek's networks (.net, .mat) and projects (.paj).

A file is a series of sections, each under a line that begins with a star. A project holds several
networks, with partitions and vectors of their vertices. A network may hold several relations.
"""

import html
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any

from explorer.core.errors import InputError
from explorer.reading import limits
from explorer.reading.files import File
from explorer.reading.formats.elements import (
    Edge,
    Networks,
    by_title,
    malformed,
    matrix_edges,
    numbered_table,
)
from explorer.reading.formats.spells import Spells, inherited
from explorer.reading.table import Table

ALL_RELATIONS = "all relations"
_LINKS = ("arcs", "edges", "links", "arcslist", "edgeslist", "matrix")
_OF_VERTICES = ("partition", "vector")
_UNUSED = ("permutation", "cluster", "hierarchy", "description")
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_is_number = re.compile(_NUMBER).fullmatch
# A label may hold quotation marks, so it ends at the first one that something sensible follows.
_VERTEX = re.compile(r'(\S+)\s*(?:"(.*?)"(?=\s*+(?:$|\[)|\s++(?:[-\d.]|\w++(?!\S)))|(\S*))(.*)')
_RELATION = re.compile(r':\s*(\d+)\s*"?([^"]*)')
_OWN_RELATION = re.compile(r"(\d+)\s*:\s*")
_TIME_MARKS = re.compile(r"\[([-\d\s,*]+)\]")


@dataclass
class _Section:
    keyword: str
    words: str  # the rest of its first line
    line: int
    rows: list[tuple[int, str]] = field(default_factory=list)


@dataclass
class _Network:
    title: str
    vertices: _Section | None = None
    links: list[_Section] = field(default_factory=list)
    values: list[_Section] = field(default_factory=list)  # partitions and vectors


def pajek_networks(file: File) -> Networks:
    networks = _networks(file.name, _sections(file))
    titles, readers = [], list[Callable[[str], Table]]()
    for number, network in enumerate(networks, 1):
        title = network.title or f"network {number}"
        relations = _relations(network)
        choices = {None: ALL_RELATIONS} | relations if len(relations) > 1 else {None: ""}
        for relation, called in choices.items():
            titles.append(": ".join(filter(None, [title * (len(networks) > 1), called])))
            readers.append(partial(_table, file.allowance, network, relation))
    return by_title(titles, readers)


def _sections(file: File) -> list[_Section]:
    sections = [_Section("", "", 0)]
    for line, text in enumerate(map(str.strip, file.lines()), 1):
        if text.startswith("*") and (head := re.match(r"\*\s*([A-Za-z]+)\s*(.*)", text)):
            sections.append(_Section(head[1].lower(), head[2], line))
        elif text and text[0] not in "%#*":
            sections[-1].rows.append((line, text))
    return sections[1:]


def _networks(name: str, sections: list[_Section]) -> list[_Network]:
    networks, before = [_Network("")], _Section("", "", 0)
    for section in sections:
        network = networks[-1]
        if section.keyword == "network":
            networks.append(_Network(section.words.strip('"')))
        elif section.keyword == "vertices" and before.keyword in _OF_VERTICES + _UNUSED:
            before.rows = section.rows
        elif section.keyword == "vertices" and network.vertices:
            networks.append(_Network("", section))
        elif section.keyword == "vertices":
            network.vertices = section
        elif section.keyword in _LINKS:
            network.links.append(section)
        elif section.keyword in _OF_VERTICES:
            network.values.append(section)
        elif section.keyword not in _UNUSED:
            raise InputError(
                f'{name}, line {section.line}: Pajek\'s section "*{section.keyword}" is not read. '
                "Save the network with *Vertices, and *Arcs or *Edges."
            )
        before = section
    linked = [network for network in networks if network.links]
    if not linked:
        raise InputError(f"{name}: this Pajek file has no *Arcs, *Edges or *Matrix, so no edges.")
    if len(linked) == 1:
        linked[0].values = [section for network in networks for section in network.values]
    return linked


def _rows(section: _Section) -> Iterator[tuple[str | None, int, str]]:
    """Each row with the number of its relation, which it may state itself, as in "3: 1 2"."""
    head = _RELATION.match(section.words)
    relation = head[1] if head else None
    for line, text in section.rows:
        own = _OWN_RELATION.match(text) if ":" in text else None
        yield (own[1], line, text[own.end() :]) if own else (relation, line, text)


def _relations(network: _Network) -> dict[str | None, str]:
    """The titles of the relations that have edges, by their numbers."""
    heads = filter(None, (_RELATION.match(section.words) for section in network.links))
    titles = {head[1]: head[2].strip() for head in heads if head[2].strip()}
    used = dict.fromkeys(row[0] for section in network.links for row in _rows(section))
    return {each: titles.get(each, f"relation {each}") for each in used if each is not None}


def _table(allowance: float, network: _Network, relation: str | None, name: str) -> Table:
    if network.vertices is None:
        raise malformed(name, network.links[0].line, "Pajek needs *Vertices before the edges")
    vertices = _Vertices(name, network.vertices, allowance)
    edges, marks, directed = list[Edge](), dict[int, Spells](), list[bool]()
    for section in network.links:
        rows = [(line, text) for of, line, text in _rows(section) if relation in (None, of)]
        marks |= {line: spells for line, text in rows if "[" in text and (spells := _spells(text))}
        edges += _edges(name, section.keyword, rows, vertices)
        directed += [not section.keyword.startswith("edges")] * (len(edges) - len(directed))
    timed = edges if marks or vertices.spells else []
    own, ends = [marks.get(edge[0]) for edge in timed], [edge[1:3] for edge in timed]
    return numbered_table(
        name,
        "Pajek",
        vertices.labels,
        edges,
        directed=directed,
        first_side=vertices.first_side,
        attributes=vertices.places | dict(_values(network.values, len(vertices.labels))),
        spells=inherited(name, allowance, own, ends, vertices.spells),
    )


class _Vertices:
    """What "*Vertices" says: how many there are, and perhaps their labels, places and times."""

    def __init__(self, name: str, section: _Section, allowance: float) -> None:
        sizes = re.match(r"\+?(\d{1,30})(?:\s+(\d{1,30}))?", section.words)
        count = int(sizes[1]) if sizes else len(section.rows)
        limits.check_declared(name, count, allowance)
        self._name = name
        self.first_side = int(sizes[2] or 0) if sizes and int(sizes[2] or 0) < count else 0
        self.labels: list[str | None] = [None] * count
        self.places: dict[str, list[Any]] = {}
        self.spells: dict[int, Spells] = {}
        rows = [(line, row) for line, text in section.rows if (row := _VERTEX.match(text))]
        first = 0 if any(row[1] == "0" for _, row in rows) else 1  # other programs count from 0
        self._numbers = {str(vertex + first): vertex for vertex in range(count)}
        for line, row in rows:
            self._describe(self.number(line, row[1]), row[2] or row[3] or "", row[4])
        if first == 0 and len(rows) == count:
            self.labels = [label or str(vertex) for vertex, label in enumerate(self.labels)]

    def number(self, line: int, word: str) -> int:
        vertex = self._numbers.get(word)
        if vertex is None and (vertex := self._numbers.get(word.lstrip("+0"))) is None:
            cause = f'"{word[:40]}" is not the number of one of the {len(self.labels):,} vertices'
            raise malformed(self._name, line, cause)
        return vertex

    def _describe(self, vertex: int, label: str, rest: str) -> None:
        label = re.sub(r"&#\d{1,7};", lambda code: html.unescape(code[0]), label)
        self.labels[vertex] = label.strip() or None
        for axis, word in zip("xyz", rest.split(), strict=False):
            if not _is_number(word):
                break
            if axis not in self.places:
                self.places[axis] = [None] * len(self.labels)
            self.places[axis][vertex] = float(word)
        if spells := _spells(rest):
            self.spells[vertex] = spells


def _edges(
    name: str, keyword: str, rows: list[tuple[int, str]], vertices: _Vertices
) -> Iterator[Edge]:
    if keyword == "matrix" and rows:
        cells = [(line, cell) for line, text in rows for cell in text.split()]
        count, first = len(vertices.labels), vertices.first_side
        down, across = range(first or count), range(first, count)
        if len(cells) == count * count:
            down = across = range(count)
        if len(cells) != len(down) * len(across):
            cause = f"the matrix has {len(cells):,} cells, not {len(down):,} by {len(across):,}"
            raise malformed(name, rows[0][0], cause)
        yield from matrix_edges(cells, product(down, across))
        return
    number, is_list = vertices.number, keyword.endswith("list")
    for line, text in rows:
        source, *others = text.partition("[")[0].split() or [text]
        if is_list:  # in which a minus sign only changes how the edge is drawn
            start = number(line, source)
            yield from ((line, start, number(line, each.lstrip("-")), None) for each in others)
        elif others:
            # Words such as "c Blue" say how to draw the edge, and may stand in the weight's place.
            weight = others[1] if len(others) > 1 and not others[1][0].isalpha() else None
            yield line, number(line, source), number(line, others[0]), weight
        else:
            raise malformed(name, line, "a Pajek edge needs two vertices")


def _spells(text: str) -> Spells:
    """The times in marks such as [1-5,7,9-*]."""
    marks = _TIME_MARKS.search(re.sub(r'"[^"]*"', "", text))
    spans = re.findall(r"(\d+)(?:\s*-\s*(\d+|\*))?", marks[1] if marks else "")
    return [(float(start), math.inf if end == "*" else float(end or start)) for start, end in spans]


def _values(sections: list[_Section], count: int) -> Iterator[tuple[str, list[Any]]]:
    """The partitions and vectors that fit the network, as attributes of its vertices."""
    for section in sections:
        words = [text for _, text in section.rows]
        if len(words) == count and all(map(_is_number, words)):
            values = [int(word) if word.isdecimal() else float(word) for word in words]
            yield section.words.strip('"') or section.keyword, values
