import numpy as np
import pytest

from explorer.core.errors import InputError
from explorer.dominant import affinities, dominant_sets, select_prototypes

LINE = np.array([0, 1, 2, 50, 51, 200.0])


@pytest.mark.parametrize("kind", ["centroid", "mean", "weighted_mean"])
def test_a_few_prototypes_classify_unseen_points(blobs, kind):
    points, centre = blobs
    names = np.array(["low", "middle", "high"])[centre]
    chosen = select_prototypes(points[:200], names[:200], kind=kind)
    assert len(chosen.points) < 10
    assert (chosen.classify(points[200:]) == names[200:]).mean() > 0.85


def test_a_prototype_takes_the_majority_class_and_an_outlier_has_none():
    sets = dominant_sets(affinities(LINE, sigma=10))
    chosen = select_prototypes(LINE, list("babccd"), sets)
    assert chosen.points.tolist() == [[1], [50]]
    assert chosen.classes.tolist() == ["b", "c"]
    assert chosen.purity == pytest.approx([2 / 3, 1])
    assert repr(chosen) == "<LabelledPrototypes: 2 of 2 classes>"


def test_the_larger_share_breaks_a_tie_between_classes():
    sets = dominant_sets(affinities(LINE, sigma=10))
    assert select_prototypes(LINE, list("abcddd"), sets).classes[0] == "b"


def test_inputs_that_do_not_match_are_refused():
    with pytest.raises(InputError, match="2 classes for 6"):
        select_prototypes(LINE, [1, 2])
    with pytest.raises(InputError, match="Row 5 has no class"):
        select_prototypes(LINE, [*"aaabb", None])
    with pytest.raises(InputError, match="no prototype 'median'"):
        select_prototypes(LINE, range(6), kind="median")
    with pytest.raises(InputError, match="2 features and the prototypes 1"):
        select_prototypes(LINE, range(6)).classify([[1, 2]])
