def largest(numbers: list[float]) -> float:
    if not numbers:
        raise ValueError("an empty list has no largest number")
    return max(numbers)
