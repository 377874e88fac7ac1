"""Jobs that are shared between this process and a worker."""

import os

import pytest

from bayesdrill.cli.parallel import spread


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)


def test_results_come_in_order_whichever_process_made_them():
    assert list(spread(int, list(map(str, range(200))), each=1)) == list(range(200))


def test_the_earliest_fault_is_raised_after_the_results_before_it():
    results = spread(int, ["0", "first", *["later"] * 20], each=1)
    assert next(results) == 0
    with pytest.raises(ValueError, match="first"):
        next(results)
