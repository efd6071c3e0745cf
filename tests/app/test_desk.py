import gc
import weakref
from dataclasses import replace

import pytest
from explorer.app.desk import Desk
from explorer.viewing.choices import Choices
from explorer.viewing.recipe import file_source, first_recipe
from explorer.viewing.studio import Studio

from explorer.errors import InputError
from explorer.progress import Cancelled, Progress
from tests.helpers import DEMOS


def test_a_request_that_was_overtaken_gives_way_but_only_within_its_tab(tmp_path):
    desk = Desk(tmp_path, Studio())
    old = Choices(tab="a", serial=1, view=desk.demos[0], level=1)
    assert desk.scores(replace(old, serial=2, level=2)).level == 2
    with pytest.raises(Cancelled):
        desk.scores(old)
    assert desk.scores(replace(old, tab="b")).level == 1
    assert desk.scores(replace(old, serial=3)).level == 1


def test_a_file_that_changed_on_disk_is_not_mixed_with_earlier_results(tmp_path):
    path = tmp_path / "edges.txt"
    path.write_text("a b\nb c\n")
    recipe = first_recipe(file_source([path]))
    assert len(Studio().dataset(recipe, Progress()).records) == 2
    path.write_text("a b\nb d\n")
    with pytest.raises(InputError, match="has changed"):
        Studio().dataset(recipe, Progress())


def test_a_view_that_is_let_go_frees_its_data_without_waiting_for_the_collector():
    view = Studio().view(first_recipe(file_source([DEMOS / "calls.csv"])), Progress())
    view.warm_up()
    assert view.outline and view.analysis.scores()
    kept = [weakref.ref(part) for part in (view.analysis.graph.u, view.dataset.records.source)]
    gc.disable()
    try:
        del view
        assert [reference() for reference in kept] == [None, None]
    finally:
        gc.enable()
