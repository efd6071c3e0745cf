"""UCINET's DL language, and the two formats that list vertices and then ties: VNA and GDF."""

import csv
import re
from functools import partial
from itertools import groupby

from explorer.core.errors import InputError
from explorer.reading import limits
from explorer.reading.files import File, refusing
from explorer.reading.formats.elements import (
    ROW_COLUMN,
    Columns,
    Direction,
    Edge,
    Networks,
    by_column,
    by_title,
    graph_table,
    malformed,
    matrix_edges,
    numbered_table,
)
from explorer.reading.table import Table, column_names

Row = tuple[int, list[str]]  # a line's number and its words

_WORD = re.compile(r'"([^"]*)"|\'([^\']*)\'(?![^\s,])|([^\s,]+)')
_DATA = re.compile(r"(?i)(?:^|[\s,])data\s*:|^\s*data\s*$")
_PHRASE = re.compile(
    r'(?i)"[^"\n]*"|\b(?P<size>n[rcm]?)(?:\s*=\s*|[ \t]+)(?P<count>\d{1,18})\b'
    r"|\bformat\s*[=:\s]\s*(?P<format>\w+)|\bdiagonal\s*[=:\s]\s*(?P<diagonal>\w+)"
    r"|\b(?:(?P<of>row|col|matrix|level)(?:umn)?\s+)?labels?(?:\s*(?P<embedded>embedded):?|\s*:)"
    r"|\b(?P<alone>embedded)\b"
)
_SHORT = {
    "fm": "fullmatrix",
    "uh": "upperhalf",
    "lh": "lowerhalf",
    "el": "edgelist",
    "nl": "nodelist",
}
_MATRICES = ("fullmatrix", "upperhalf", "lowerhalf")
_LISTS = ("edgelist", "edgelist1", "edgelist2", "nodelist", "nodelist1", "nodelist1b", "nodelist2")


def dl_networks(file: File) -> Networks:
    lines = file.lines()
    start = next((index for index, text in enumerate(lines) if _DATA.search(text)), None)
    if start is None:
        raise malformed(file.name, len(lines), 'this UCINET DL file ends before "DATA:"')
    before, lines[start] = _DATA.split(lines[start], maxsplit=1)
    header = _Header(file, "\n".join([*lines[:start], before]))
    rows = [(line, _words(text)) for line, text in enumerate(lines[start:], start + 1)]
    rows = [row for row in rows if row[1]]
    blocks = header.matrices(rows) if header.format in _MATRICES else _lists(rows)
    titles = header.labels.get("matrix", [])
    titles += [f"matrix {number + 1}" for number in range(len(titles), len(blocks))]
    return by_title(titles, [partial(_dl_table, header, block) for block in blocks])


def _words(text: str) -> list[str]:
    if '"' not in text and "'" not in text:
        return text.replace(",", " ").split()
    return ["".join(groups) for groups in _WORD.findall(text)]


def _labels(name: str, text: str, count: int) -> list[str]:
    """Blanks part labels, unless that gives too many: then labels hold blanks, without quotes."""
    if len(words := _words(text)) <= count or not count:
        return words
    for separator in ("[,\n]", "\n"):
        labels = list(filter(None, (part.strip(' \t"') for part in re.split(separator, text))))
        if len(labels) == count:
            return labels
    raise InputError(
        f"{name}: the UCINET DL header lists more than its {count:,} labels. "
        "Put quotes around labels that hold blanks."
    )


class _Header:
    """What the phrases before "DATA:" say."""

    def __init__(self, file: File, text: str) -> None:
        self.name, self.format, self.diagonal = file.name, "fullmatrix", True
        self.embedded: set[str] = set()
        sizes, listed = dict[str, int](), dict[str, str]()
        phrases = [phrase for phrase in _PHRASE.finditer(text) if not phrase[0].startswith('"')]
        ends = [phrase.start() for phrase in phrases[1:]] + [len(text)]
        for phrase, end in zip(phrases, ends, strict=False):
            said = {key: value.lower() for key, value in phrase.groupdict().items() if value}
            whose = [said["of"].replace("level", "matrix")] if "of" in said else ["row", "col"]
            if "size" in said:
                sizes[said["size"]] = int(said["count"])
            elif "format" in said:
                short, variant = said["format"][:2], said["format"][2:]
                is_short = short in _SHORT and len(variant) < 3
                self.format = _SHORT[short] + variant if is_short else said["format"]
            elif "diagonal" in said:
                self.diagonal = not said["diagonal"].startswith(("a", "n"))  # absent, or no
            elif "embedded" in said or "alone" in said:
                self.embedded.update(whose)
            else:
                listed |= dict.fromkeys(whose, text[phrase.end() : end])
        if self.format not in _MATRICES + _LISTS:
            raise InputError(
                f'{self.name}: UCINET DL in the format "{self.format}" is not read. '
                "Export it as a full matrix or as an edge list."
            )
        self.height, self.width = (sizes.get(key, sizes.get("n", 0)) for key in ("nr", "nc"))
        self.count, self.is_square = sizes.get("nm", 1), "n" in sizes
        limits.check_declared(self.name, max(self.height, self.width), file.allowance)
        counts = {"row": self.height, "col": self.width, "matrix": self.count}
        self.labels = {of: _labels(file.name, text, counts[of]) for of, text in listed.items()}

    def columns_of(self, row: int) -> range:
        """The columns that a row of a matrix spans, with the diagonal."""
        first, end = row * (self.format == "upperhalf"), self.width
        return range(first, row + 1 if self.format == "lowerhalf" else end)

    def matrices(self, rows: list[Row]) -> list[list[Row]]:
        """The words of each matrix, one to a row, since a matrix may break its lines anywhere."""
        words = [(line, [word]) for line, row in rows for word in row if word != "!"]
        size = sum(map(len, map(self.columns_of, range(self.height))))
        size -= 0 if self.diagonal else min(self.height, self.width)
        size += self.height * ("row" in self.embedded) + self.width * ("col" in self.embedded)
        if not words or len(words) != size * self.count:
            cause = (
                f"the UCINET DL header calls for {size * self.count:,} values, not {len(words):,}"
            )
            raise malformed(self.name, rows[0][0] if rows else 1, cause)
        return [words[start : start + size] for start in range(0, len(words), size)]


def _lists(rows: list[Row]) -> list[list[Row]]:
    """The rows of each relation. A line with "!" ends one."""
    groups = groupby(rows, key=lambda row: row[1] == ["!"])
    return [list(group) for is_mark, group in groups if not is_mark] or [[]]


class _Side:
    """The rows or the columns, which the data names by number or by label."""

    def __init__(self, name: str, count: int, labels: list[str], embedded: bool = False) -> None:
        self._name, self._count, self._embedded = name, count, embedded
        self.labels = list(labels)
        if not embedded:
            self.labels += map(str, range(len(labels) + 1, count + 1))
        self._exact = {label: index for index, label in enumerate(self.labels)}
        self._loose = {label.upper(): index for label, index in self._exact.items()}

    def labelled(self, word: str) -> int | None:
        return self._exact.get(word, self._loose.get(word.upper()))  # UCINET ignores the case

    def number(self, line: int, word: str) -> int:
        if not self._embedded and word.isdecimal() and 0 < int(word[:19]) <= len(self.labels):
            return int(word) - 1
        if (known := self.labelled(word)) is not None:
            return known
        if not self._embedded and self._count:
            cause = f'"{word[:40]}" is not one of the {self._count:,} vertices in the DL header'
            raise malformed(self._name, line, cause)
        self._exact[word] = self._loose[word.upper()] = len(self.labels)
        self.labels.append(word)
        return self._exact[word]


def _dl_table(header: _Header, rows: list[Row], name: str) -> Table:
    read = _matrix if header.format in _MATRICES else _list
    down, across, edges = read(name, header, rows)
    first = 0 if across is down else len(down.labels)
    return numbered_table(
        name,
        "UCINET DL",
        down.labels if across is down else down.labels + across.labels,
        [(line, row, first + column, weight) for line, row, column, weight in edges],
        directed=False if header.format.endswith("half") else None,
        first_side=first,
        sides=ROW_COLUMN,
    )


def _matrix(name: str, header: _Header, rows: list[Row]) -> tuple[_Side, _Side, list[Edge]]:
    """A square matrix has one kind of vertex, unless its rows and columns bear other labels."""
    words = ((line, row[0]) for line, row in rows)
    top, left = header.labels.get("col", []), []
    if "col" in header.embedded:
        top = [next(words)[1] for _ in range(header.width)]
    cells, places = [], []
    for row in range(header.height):
        left += [next(words)[1]] if "row" in header.embedded else []
        span = [column for column in header.columns_of(row) if header.diagonal or column != row]
        cells += [next(words) for _ in span]
        places += [(row, column) for column in span]
    left = left or header.labels.get("row", [])
    edges = list(matrix_edges(cells, places))
    are_alike = sorted(map(str.upper, left)) == sorted(map(str.upper, top))
    if header.height != header.width or not (header.is_square or are_alike):
        return _Side(name, header.height, left), _Side(name, header.width, top), edges
    side = _Side(name, header.height, left or top)
    if are_alike and left != top and len(top) == header.width:  # the columns have another order
        order = [side.labelled(label) or 0 for label in top]
        edges = [(line, row, order[column], weight) for line, row, column, weight in edges]
    return side, side, edges


def _list(name: str, header: _Header, rows: list[Row]) -> tuple[_Side, _Side, list[Edge]]:
    left, top = header.labels.get("row", []), header.labels.get("col", [])
    if header.format.endswith("2"):
        down = _Side(name, header.height, left, "row" in header.embedded)
        across = _Side(name, header.width, top, "col" in header.embedded)
    else:
        down = across = _Side(name, header.height, left or top, bool(header.embedded))
    edges: list[Edge] = []
    for count, (line, words) in enumerate(rows, 1):
        if header.format == "nodelist1b":  # a row begins with its length, not with its vertex
            words = [str(count), *words[1:]]
        source, others = down.number(line, words[0]), words[1:]
        if header.format.startswith("nodelist"):
            edges += [(line, source, across.number(line, word), None) for word in others]
        elif others:
            target = across.number(line, others[0])
            edges.append((line, source, target, others[1] if len(others) > 1 else None))
    return down, across, edges


def vna_table(file: File) -> Table:
    """NetDraw's sections, each with a header. Its "properties" only say how to draw."""
    sections: dict[str, list[Row]] = {}
    rows: list[Row] = []
    for line, text in enumerate(map(str.strip, file.lines()), 1):
        if text.startswith("*"):
            rows = sections[" ".join(text[1:].lower().split())] = []
        elif text:
            rows.append((line, _words(text)))
    nodes = sections.get("node data") or sections.get("node properties", [])
    return _listed_table(file.name, "VNA", nodes, sections.get("tie data", []), True)


def gdf_table(file: File) -> Table:
    """GUESS's two tables, whose headers begin with "nodedef>" and "edgedef>" and name types."""
    sections: dict[str, list[Row]] = {}
    rows: list[Row] = []
    for line, text in enumerate(map(str.strip, file.lines()), 1):
        if head := re.match(r"(?i)(node|edge)def>(.*)", text):
            titles = [re.sub(r"(?<=\S)\s.*", "", cell).strip() for cell in head[2].split(",")]
            rows = sections[head[1].lower()] = [(line, titles)]
        elif text and not text.startswith("#"):
            quote = "'" if re.search(r"(?:^|,)\s*'", text) else '"'
            with refusing(f"{file.name}, line {line}", csv.Error):
                cells = next(csv.reader([text], quotechar=quote, skipinitialspace=True))
            rows.append((line, cells))
    return _listed_table(file.name, "GDF", sections.get("node", []), sections.get("edge", []), None)


def _listed_table(
    name: str, format: str, nodes: list[Row], ties: list[Row], directed: Direction
) -> Table:
    """The first column of the nodes is the id, and the first two of the ties are the ends."""

    def cells(rows: list[Row], place: int) -> list[str | None]:
        return [words[place] if place < len(words) else None for _, words in rows[1:]]

    def values(rows: list[Row], first: int) -> Columns:
        titles = column_names(rows[0][1])[first:] if rows else ()
        own = (zip(titles, words[first:], strict=False) for _, words in rows[1:])
        return by_column(name, [{key: _value(word) for key, word in row if word} for row in own])

    tie_values = values(ties, 2)
    if "directed" in tie_values:
        directed = [str(flag).lower() == "true" for flag in tie_values["directed"]]
    ends, lines = (cells(ties, 0), cells(ties, 1)), [line for line, _ in ties[1:]]
    ids, node_values = cells(nodes, 0), values(nodes, 1)
    return graph_table(
        name, format, ids, node_values, ends, tie_values, directed=directed, lines=lines
    )


def _value(word: str) -> str | int | float:
    if not re.fullmatch(r"-?(?:0|[1-9]\d{0,10})(?:\.\d+)?", word):
        return word
    return float(word) if "." in word else int(word)
