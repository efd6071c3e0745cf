"""A case's files as they are being read, and the answers to a question, in the page's words."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from explorer.case import Case, PageState
from explorer.case.case import weighting_of
from explorer.case.rereading import read_with
from explorer.case.sources import has_points
from explorer.core.errors import InputError, Reading
from explorer.core.options import COUNT, NONE, TABLE_OPTIONS, TIES, ReadOptions
from explorer.progress import Progress
from explorer.reading import Preview, build_graph, previews, read_points
from explorer.reading.files import input_files
from explorer.reading.inputs import joint_name

TRIED_BYTES = 1 << 20  # files are read through for each answer only if they are this small
TRIED_ANSWERS = 12
_WEIGHTS = {TIES: "Every pair weighs the same", COUNT: "A pair weighs the number of its rows"}
_WORDING = {
    r"(?<= vertices and )1 edges": "1 tie",
    r"( vertices and [\d,]+| the| their| hold) edges(?![\w.]\w)": r"\1 ties",
    r" an edge\b": " a tie",
    r" first edge\b": " first tie",
    r" It has: .*\)(?: and more)?\.": "",
}
_LABELS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}


def tables_of(case: Case, options: ReadOptions) -> list[Preview]:
    """Every file and sheet. There are none if a path cannot be opened, and reading says why."""

    def look() -> list[Preview]:
        with suppress(InputError):
            return previews(case.source.paths, options)
        return []

    return case.cache.get("previews", (case.source, options), look, Progress())


def encoding_name(encoding: str) -> str:
    return f"{_LABELS[encoding]} ({encoding})" if encoding in _LABELS else encoding


def in_page_words(text: str) -> str:
    """The reader speaks of edges, and the page of ties. The page shows what each column holds."""
    for said, shown in _WORDING.items():
        text = re.sub(said, shown, text)
    return text


def corrected(case: Case, state: PageState, changes: dict[str, Any], table: str) -> PageState:
    """The state with other options for one table, or for all if none is named."""
    changes, options = dict(changes), state.options
    if "weight" in changes:
        weighed = replace(state.filter, weight=changes.pop("weight"))
        state = state.changed(filter=weighed, laid_out_by=weighting_of(weighed))
    if changes.get("owner") or changes.get("source") not in (
        None,
        NONE,
    ):  # an owner stands in for the first end
        changes = {"owner": None, "source": None} | changes
    if changes.get("shared") == () or changes.get("periods"):
        changes["within"] = None
    for option in TABLE_OPTIONS if table else ():
        if option in changes and changes[option] is None:
            options = _set_apart(case, options, option, table)
    return read_with(state, options.changed(changes, table))


def _set_apart(case: Case, options: ReadOptions, option: str, table: str) -> ReadOptions:
    """Turn a value for all tables into one for each other table, so that this one is rid of it."""
    if getattr(options, option) is None:
        return options
    apart = options.changed({option: None})
    for other in tables_of(case, options):
        if other.name != table:
            apart = apart.changed({option: getattr(other.given, option)}, other.name)
    return apart


def answers_to(question: InputError, case: Case, state: PageState) -> list[Reading]:
    """The likely readings, each with its network if that is quickly had. None changes nothing."""

    def work_out() -> list[Reading]:
        readings = list(question.readings)
        dataset = case.cache.peek("rows", (case.source, state.options))
        if question.option == "skip_bad_rows" and dataset:
            faults, weight = dataset.records.faults, state.filter.weight
            if (weight or dataset.records.default_weight) in faults:
                readings += [Reading(each, {"weight": each}) for each in _WEIGHTS]
        size = sum(path.stat().st_size for path in input_files(case.source.paths))
        answers = []
        for reading in readings:
            after = corrected(case, state, reading.changes, reading.table)
            is_cheap = size < TRIED_BYTES and len(readings) <= TRIED_ANSWERS
            outcome = (_outcome(case, after, reading) if is_cheap else "") or reading.outcome
            if (after.options, after.filter) != (state.options, state.filter):
                answers.append(reading._replace(label=_label(reading), outcome=outcome))
        return answers

    key = case.source, state.options, state.filter, str(question)
    return case.cache.get("answers", key, work_out, Progress())


def _label(reading: Reading) -> str:
    if weight := reading.changes.get("weight"):
        return _WEIGHTS.get(weight, f"Weigh by “{weight}”")
    return encoding_name(reading.label) if "encoding" in reading.changes else reading.label


def _outcome(case: Case, state: PageState, reading: Reading) -> str:
    """What all files give. If that takes more answers, what the first rows of this one give."""
    try:
        if has_points(state.options):
            features = read_points(list(case.source.paths), state.options).features
            return f"{len(features):,} points, with the coordinates {joint_name(list(features))}"
        records = case.source.read(state.options, Progress()).records
        graph = build_graph(records, weighting_of(state.filter))
    except InputError as error:
        own = (t for t in tables_of(case, state.options) if reading.table in (t.name, t.file))
        found = next((table.outcome for table in own if table.outcome), reading.outcome)
        return found or ("Another question follows." if error.option else "It gives no network.")
    words = f"{graph.vertex_count:,} vertices and {graph.edge_count:,} edges"
    if graph.total_weight != graph.edge_count:
        words += f" of total weight {graph.total_weight:,.10g}"
    if not graph.edge_count:
        return words
    return f"{words}, such as {graph.ids[graph.u[0]][:40]} – {graph.ids[graph.v[0]][:40]}"
