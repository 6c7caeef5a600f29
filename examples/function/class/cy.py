def largest(numbers):
    if len(numbers) == 0:
        raise ValueError
    print(max(numbers))
