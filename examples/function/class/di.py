def largest(numbers):
    if not numbers:
        raise ValueError("the list is empty")
    best = numbers[0]
    for index in range(1, len(numbers) - 1):
        best = max(best, numbers[index])
    return best
