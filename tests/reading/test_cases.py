import json

import pytest

from explorer.api.loading import load
from explorer.cli.commands import analyze
from explorer.core.errors import InputError, in_words
from explorer.core.options import split_options
from explorer.reading import build_graph, previews, read_graph, read_records
from tests.reading.support import CASES, FIELD_CASES, RAW_FILES, assert_same


def cases(folder):
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    return [pytest.param(folder / name, case, id=name) for name, case in expected.items()]


def options_of(flags):
    given = analyze.make_context("analyze", ["file", *flags]).params
    others = ("files", "out", "level", "as_json", "community", "dynamics", "alpha", "scheduler")
    return split_options({key: value for key, value in given.items() if key not in others})


def check(path, expected):
    assert path.name == "delta_table" or previews(path)
    options, row_filter = options_of(expected.get("options", []))
    readers = (
        lambda: read_graph(path, options, row_filter),
        lambda: build_graph(read_records(path, options), row_filter),
    )
    if "error_mentions" in expected or path.name in MAY_ASK:
        for read in readers:
            with pytest.raises(InputError) as refusal:
                read()
            said = in_words(refusal.value, flags=True).lower()
            wanted = expected.get("error_mentions", expected.get("or_error_mentions"))
            assert all(word.lower() in said for word in wanted)
            assert path.is_dir() or path.name in str(refusal.value)
            assert "--" not in in_words(refusal.value)
        return
    graph, kept = (read() for read in readers)
    assert_same(graph, kept)
    rows = {"read": graph.account.read, "skipped": sum(graph.account.skipped.values())}
    found = {"vertices": graph.vertex_count, "edges": graph.edge_count, "rows": rows}
    found["total_weight"] = pytest.approx(graph.total_weight)
    assert found == {key: expected.get(key, value) for key, value in found.items()}
    assert set(expected.get("ids_include", [])) <= set(graph.ids)
    for weight, total in expected.get("weight_by", {}).items():
        assert load(path, weight=weight).total_weight == pytest.approx(total)


MAY_ASK = {  # and they do
    "authors_in_one_column.csv",
    "bandicoot_records",
    "delta_table",
    "ditto_marks.csv",
    "graphviz_weights.dot",
    "mail_and_person_numbers.csv",
    "two_carriers_two_spellings",
    "two_digit_years.csv",
    "victim_and_beneficiary_accounts.csv",
}


@pytest.mark.parametrize(("path", "expected"), cases(CASES) + cases(FIELD_CASES) + cases(RAW_FILES))
def test_files_as_analysts_save_them_are_read_rightly(path, expected):
    check(path, expected)


@pytest.mark.parametrize("folder", ["format-samples", "phone"])
def test_real_files_are_read_rightly(networks, folder):
    for name, expected in json.loads((networks / folder / "expected.json").read_text()).items():
        check(networks / folder / name, expected)
