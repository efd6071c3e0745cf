"""What all kernels share: threads, and sorting."""

import threading

import numpy as np
import pytest

from explorer.core import kernels
from explorer.core.kernels import in_parallel
from explorer.core.sorting import order_by, sort_keys


def test_nested_work_ends_in_order_even_with_more_tasks_than_threads(monkeypatch):
    monkeypatch.setattr(kernels, "CORES", 50)
    products = in_parallel(lambda a: in_parallel(lambda b: a * b, range(30)), range(40))
    assert products == np.outer(range(40), range(30)).tolist()
    assert in_parallel(abs, []) == []


@pytest.mark.parametrize("caller_fails", [True, False])
def test_an_error_on_either_thread_is_raised_once_the_other_has_ended(monkeypatch, caller_fails):
    monkeypatch.setattr(kernels, "CORES", 2)
    caller, both_began, ended = threading.current_thread(), threading.Barrier(2), []

    def work(item):
        both_began.wait(60)
        if (threading.current_thread() is caller) == caller_fails:
            raise KeyError(item)
        ended.append(item)

    with pytest.raises(KeyError):
        in_parallel(work, range(2))
    assert len(ended) == 1


@pytest.mark.parametrize("size", [0, 1, 5000])
@pytest.mark.parametrize("bits", [0, 1, 11, 12, 31])
def test_keys_are_sorted_as_numpy_would_sort_them(size, bits):
    major, minor = np.random.default_rng(bits).integers(1 << bits, size=(2, size))
    assert order_by(major, minor).tolist() == np.lexsort((minor, major)).tolist()
    keys = major << 32 | minor
    assert sort_keys(keys.copy())[0].tolist() == sorted(keys)


def test_negative_keys_come_last():
    assert sort_keys(np.array([-1, 2**63 - 1, -(2**63), 0]))[1].tolist() == [3, 1, 2, 0]
