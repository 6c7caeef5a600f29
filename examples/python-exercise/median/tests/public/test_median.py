from median import median  # type: ignore[import-not-found]


def test_odd_count() -> None:
    assert median([5, 1, 3]) == 3


def test_even_count() -> None:
    assert median([4, 1, 3, 2]) == 2.5
