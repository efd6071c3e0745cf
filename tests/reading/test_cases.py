import json

import pytest

from explorer.errors import InputError
from explorer.loading import load
from explorer.reading import build_graph, preview, read_records
from tests.reading.support import CASES, assert_same

EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


def check(path, expected):
    assert preview(path).columns
    if "error_mentions" in expected:
        for read in (load, lambda path: build_graph(read_records(path))):
            with pytest.raises(InputError, match=path.name) as refusal:
                read(path)
            assert all(word in str(refusal.value) for word in expected["error_mentions"])
        return
    graph = load(path)
    assert_same(graph, build_graph(read_records(path)))
    assert (graph.vertex_count, graph.edge_count) == (expected["vertices"], expected["edges"])
    assert graph.total_weight == expected.get("total_weight", graph.total_weight)
    assert set(expected.get("ids_include", [])) <= set(graph.ids)
    rows = {"read": graph.account.read, "skipped": sum(graph.account.skipped.values())}
    assert rows == expected.get("rows", rows)
    for weight, total in expected.get("weight_by", {}).items():
        assert load(path, weight=weight).total_weight == total


@pytest.mark.parametrize("name", EXPECTED)
def test_files_as_analysts_save_them_are_read_rightly(name):
    check(CASES / name, EXPECTED[name])


@pytest.mark.parametrize("folder", ["format-samples", "phone"])
def test_real_files_are_read_rightly(networks, folder):
    for name, expected in json.loads((networks / folder / "expected.json").read_text()).items():
        check(networks / folder / name, expected)
