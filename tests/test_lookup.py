import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.core.errors import InputError
from explorer.core.lookup import Matcher, find
from explorer.core.vertices import vertices_named
from tests.helpers import DEMOS

SPELLINGS = [
    "07700900274",
    "07700 900274",
    "(07700) 900-274",
    "7700900274",
    "+447700900274",
    "447700900274",
    "0044 7700 900274",
    "+44 (0)7700 900274",
    "\u202a+44\u00a07700\u00a0900274\u202c",  # as a phone's contact list copies it
]


def meant(ids, entry, aliases=None, **attributes):
    ids = pd.Index(ids, dtype="str")
    return ids[Matcher(ids, pd.DataFrame(attributes), aliases).match([entry]).vertices].tolist()


@pytest.mark.parametrize("in_file", SPELLINGS)
def test_every_spelling_of_a_number_finds_every_other(in_file):
    for typed in SPELLINGS:
        assert meant(["07700900275", "07800900274", "900274", in_file], typed) == [in_file], typed


def test_a_search_with_a_country_code_finds_no_number_of_another_country():
    ids = pd.Index(["+447700900179", "+497700900179", "07700900179", "447700900179"], dtype="str")
    for typed in ("+49 7700 900179", "0049 7700 9001"):
        assert set(ids[Matcher(ids).search(typed)]) == {"+497700900179", "07700900179"}
    assert len(Matcher(ids).search("900179")) == 4


def test_a_hyphen_or_an_underscore_in_a_name_is_a_space():
    assert meant(["Jon-Snow", "jon_snow", "Jon Snowe"], "jon snow") == ["Jon-Snow", "jon_snow"]
    assert meant(["-5", "1-5"], "5") == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("8 912 345-67-89", "+79123456789"),
        ("(202) 555-0143", "+1 202 555 0143"),
        ("06.39.98.12.34", "+33639981234"),
        ("20 12 34 56", "004520123456"),
    ],
)
def test_other_countries_dial_differently(one, other):
    assert (meant([one], other), meant([other], one)) == ([one], [other])


@pytest.mark.parametrize(
    ("in_file", "typed"),
    [
        ("7", "007"),
        ("221", "22 1"),
        ("44123", "123"),
        ("11000000", "1000000"),
        ("+447700900274", "+17700900274"),
        ("192.168.1.10", "192.16.81.10"),
        ("A7700900274", "7700900274"),
    ],
)
def test_different_ids_do_not_match(in_file, typed):
    assert meant([in_file], typed) == meant([typed], in_file) == []


@pytest.mark.parametrize("region", [None, "GB"])
def test_a_number_is_found_with_or_without_a_phone_region(region):
    graph = explorer.load(DEMOS / "calls.csv", phone_region=region)
    for typed in ("07700900286", "+44 7700 900286"):
        assert [each[-10:] for each in find(graph, typed)["id"]] == ["7700900286"]
    for begun in ("07700 90028", "+44 7700 90028"):
        assert find(graph, begun)["id"].tolist() == [i for i in graph.ids if "770090028" in i]


@pytest.mark.parametrize("region", [None, "GB"])
def test_exclude_takes_a_number_as_it_is_typed(region):
    everyone = explorer.load(DEMOS / "calls.csv", phone_region=region).ids
    for typed in ("07700 900286", "+447700900286"):
        left = explorer.load(DEMOS / "calls.csv", phone_region=region, exclude=typed).ids
        assert [each[-10:] for each in everyone.difference(left)] == ["7700900286"]


def test_an_exact_id_wins_and_a_shared_name_gives_all():
    ids, names = ["Ann", "ann", "3", "4"], ["x", None, "Søren  Weiß", "SOREN WEISS"]
    assert meant(ids, "ann", name=["ann"] * 4) == ["ann"]
    assert meant(ids, "ÁNN", name=names) == ["Ann", "ann"]
    assert meant(ids, "Søren Weiß", name=names) == ["3", "4"]
    assert meant(ids, "the boss", {"4": "The Boss", "gone": "The Boss"}, name=names) == ["4"]
    assert meant(ids, "", name=["", "", "", ""]) == []


def test_a_pasted_list_is_cut_up_only_where_it_matches_nothing():
    ids = pd.Index(["Vell, Ora", "22", "1", "3", "07700900001", "07700900002"], dtype="str")
    pasted = 'vell, ora; 3\r\n22 1\n"1",9\t1\n\n07700900002 +447700900001\nNo Such One'
    matches = Matcher(ids).match_list(pasted)
    assert matches.vertices.tolist() == [0, 3, 2, 5, 4]
    assert matches.found["+447700900001"].tolist() == [4]
    assert matches.missing == ["22 1", "9", "No Such One"]
    assert Matcher(ids).match_list(" \n").vertices.tolist() == []


def test_search_is_literal_and_puts_whole_matches_first():
    ids = pd.Index(["011", "11", "110", "a.c", "abc", "ÉVE"], dtype="str")
    attributes = pd.DataFrame(
        {
            "town": pd.Categorical(["Évry", None, "Ys", "Ys", "Ys", "Ys"]),
            "age": [1, 2, 3, 4, 11, np.nan],
            "mixed": [1, "b", None, None, None, None],
            "empty": [None] * 6,
        }
    )
    search = Matcher(ids, attributes).search
    assert ids[search("11")].tolist() == ["11", "abc", "011", "110"]
    assert [search(text).tolist() for text in ("a.c", "ev", " ", "nan")] == [[3], [0, 5], [], []]


def test_a_program_is_told_of_unknown_and_ambiguous_names():
    graph = explorer.load(pd.DataFrame({"source": ["Ann", "7"], "target": ["ann", "ann"]}))
    assert graph.ids[vertices_named(graph, ["ann", 7])].tolist() == ["ann", "7"]
    with pytest.raises(InputError, match='no vertex "Bo"'):
        vertices_named(graph, "Bo")
    with pytest.raises(InputError, match="fits 2 vertices"):
        vertices_named(graph, "ANN")
