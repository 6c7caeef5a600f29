import unittest

from median import median  # type: ignore[import-not-found]


def test_leaves_the_list_as_it_is() -> None:
    numbers = [917, 15, 333]
    median(numbers)
    assert numbers == [917, 15, 333]


def test_refuses_an_empty_list() -> None:
    with unittest.TestCase().assertRaises(ValueError):
        median([])
