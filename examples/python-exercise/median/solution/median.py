def median(numbers: list[int]) -> float:
    if not numbers:
        raise ValueError("an empty list has no median")
    ordered, middle = sorted(numbers), len(numbers) // 2
    return (
        ordered[middle]
        if len(numbers) % 2
        else (ordered[middle - 1] + ordered[middle]) / 2
    )


if __name__ == "__main__":
    print("Median:", median([int(word) for word in input("Numbers: ").split()]))
