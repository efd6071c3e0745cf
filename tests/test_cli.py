import json
import subprocess
import sys

import pandas as pd
import pytest

from tests.helpers import DEMOS, ROOT, refusal, run

COLUMNS = {
    "vertices": "id level load group cluster centrality dominant_set share",
    "levels": "level load vertices edges weight density clusters",
    "clusters": "cluster parent first_level last_level vertices weight density",
    "dominant_sets": "dominant_set cluster size cohesiveness centroid",
}


def test_analyze_gives_the_karate_clubs_known_values(tmp_path):
    done = run("analyze", DEMOS / "karate.csv", "--json", "--level", 1, "--out", tmp_path)
    summary = json.loads(done.stdout)
    assert summary["densest"] == {"vertices": 16, "weight": 42, "density": 42 / 16}
    assert [summary[key] for key in ("vertices", "edges", "total_weight", "levels")] == [
        34,
        78,
        78,
        4,
    ]
    assert (summary["rows"]["read"], summary["rows"]["used"], summary["rows"]["skipped"]) == (
        78,
        78,
        {},
    )
    tables = {name: pd.read_csv(tmp_path / f"{name}.csv") for name in COLUMNS}
    for name, columns in COLUMNS.items():
        assert " ".join(tables[name].columns).startswith(columns)
    vertices = tables["vertices"].set_index("id")
    assert vertices["centrality"][[2, 0, 33]].tolist() == pytest.approx([1, 0.917, 0.902], abs=5e-4)
    assert vertices["cluster"].notna().equals(vertices["level"] == 1)
    assert vertices.groupby("dominant_set")["share"].sum().tolist() == pytest.approx(
        [1] * len(tables["dominant_sets"])
    )


def test_the_readable_summary_accounts_for_the_rows():
    options = ["--source", "callee", "--target", "caller", "--weight", "count"]
    text = run("analyze", DEMOS / "calls.csv", *options, "--exclude", "07700900370").stdout
    calls = pd.read_csv(DEMOS / "calls.csv", dtype=str)
    theirs = calls.isin(["07700900370"]).any(axis=1).sum()
    assert f"2,455 rows read: {2455 - theirs:,} used, {theirs} skipped (excluded vertex)" in text


@pytest.mark.parametrize("command", [["analyze"], ["--no-browser"]])
def test_bad_input_ends_with_file_line_and_remedy(tmp_path, command):
    (tmp_path / "calls.csv").write_text("source,target,weight\na,b,1\nb,c,-1\n")
    message = refusal(*command, tmp_path / "calls.csv")
    assert all(part in message for part in ("calls.csv", "line 3", "negative", "--skip-bad-rows"))


def test_a_missing_file_and_a_missing_level_are_named():
    assert "nowhere.csv" in refusal("analyze", "nowhere.csv")
    assert "from 1 to 4" in refusal("analyze", DEMOS / "karate.csv", "--level", 5)


def test_a_saved_workspace_gives_the_same_summary(tmp_path):
    options = [
        "--weight",
        "duration",
        "--since",
        "2031-03-10",
        "--nodes",
        DEMOS / "subscribers.csv",
    ]
    run("export", DEMOS / "calls.csv", *options, "--out", tmp_path / "case.density", check=True)
    direct = json.loads(run("analyze", DEMOS / "calls.csv", *options, "--json").stdout)
    assert json.loads(run("analyze", tmp_path / "case.density", "--json").stdout) == direct


def test_cluster_finds_the_blobs_and_leaves_ids_and_classes_out_of_the_features(tmp_path):
    points = pd.read_csv(DEMOS / "blobs.csv")
    points = points.assign(truth=points.pop("cloud").map(ord), id=range(1000, 1300))
    points.to_csv(tmp_path / "blobs.csv", index=False)
    done = run("cluster", tmp_path / "blobs.csv", "--alpha", 3, "--json", "--out", tmp_path / "out")
    assert json.loads(done.stdout)["features"] == ["x", "y"]
    largest = pd.read_csv(tmp_path / "out" / "dominant_sets.csv").nlargest(3, "size")
    assert set(largest["class"]) == set(b"ABC")
    assert largest["size"].min() > 90 and largest["purity"].min() > 0.95
    assert largest["centroid"].min() >= 1000


def test_cluster_points_out_a_mistyped_feature(tmp_path):
    (tmp_path / "points.csv").write_text("x,y\n1,2\n3,4\n5,six\n7,8\n")
    assert '"six" in column "y"' in refusal("cluster", tmp_path / "points.csv")


def test_the_api_and_the_help_import_no_more_than_they_need():
    def imported(code):
        script = f"import sys; {code}; print(*sys.modules)"
        return subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()

    assert "dash" not in imported("import explorer; explorer.load, explorer.analyze, explorer.save")
    assert "numpy" not in imported("import explorer.cli")


def test_a_community_is_listed_and_can_be_analysed_alone(tmp_path):
    run("analyze", DEMOS / "calls.csv", "--out", tmp_path, check=True)
    second = pd.read_csv(tmp_path / "communities.csv").iloc[1]
    members = pd.read_csv(tmp_path / "memberships.csv").query("community == 2")
    alone = json.loads(run("analyze", DEMOS / "calls.csv", "--community", 2, "--json").stdout)
    assert (alone["vertices"], alone["edges"]) == (len(members), second["edges"])
    assert "no community 99" in refusal("analyze", DEMOS / "calls.csv", "--community", 99)


def test_json_is_valid_and_levels_are_apart_at_extreme_weights(tmp_path):
    def summary(*weights):
        rows = "".join(f"a{at},b{at},{weight}\n" for at, weight in enumerate(weights))
        (tmp_path / "edges.csv").write_text(f"source,target,weight\n{rows}")
        printed = run("analyze", tmp_path / "edges.csv", "--json", check=True).stdout
        return json.loads(printed, parse_constant=pytest.fail)

    assert summary("100000000000.01", "100000000000.00")["levels"] == 2
    assert summary("1e300", "1e-300")["vertices"] == 4
